import type { TableSummary } from "@croupier/sdk/tables";

import { t } from "../text";

/** How full a table is, for a lobby. */
export function Seats({ row: { people, bots, settings } }: { row: TableSummary }) {
  const count = settings?.seatCount ?? 0;
  const label =
    (settings?.blackjack ?? settings?.roulette)
      ? t.house.occupancy(people, count)
      : t.poker.occupancy(people, bots, count);
  return (
    <span className="dots" role="img" aria-label={label} title={label}>
      {Array.from({ length: count }, (_, i) => (
        <i key={i} className={i < people ? "person" : i < people + bots ? "bot" : ""} />
      ))}
    </span>
  );
}
