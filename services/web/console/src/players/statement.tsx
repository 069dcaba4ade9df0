import { chips, signed, tone } from "@client/format";
import { gameName } from "@client/screens/game-name";
import { wordFor } from "@client/text/language";
import { EntryKind, type StatementEntry } from "@croupier/sdk/accounts";

import { api } from "../api";
import { DataTable } from "../ui/data-table";
import { Link } from "../ui/links";
import { Paged } from "../ui/paged";
import { Time } from "../ui/screen";

const KINDS = {
  [EntryKind.STARTING_GRANT]: "Starting chips",
  [EntryKind.BUY_IN]: "Buy-in",
  [EntryKind.CASH_OUT]: "Cash-out",
  [EntryKind.ADJUSTMENT]: "Adjustment by staff",
  [EntryKind.DAILY_BONUS]: "Daily bonus",
  [EntryKind.RESCUE]: "Rescue chips",
};

export function Change({ amount }: { amount: bigint }) {
  return <span className={tone(amount)}>{signed(amount)}</span>;
}

function Detail({ player, entry }: { player: string; entry: StatementEntry }) {
  const { kind, game, reference, tableId } = entry;
  if (kind === EntryKind.HAND && game === "holdem")
    return <Link to={["players", player, "hands", reference]}>Replay the hand</Link>;
  if (kind === EntryKind.ADJUSTMENT) return <bdi>{reference}</bdi>;
  return <bdi className="muted small">{tableId || reference}</bdi>;
}

export function Statement({ player }: { player: string }) {
  return (
    <Paged load={(pageToken) => api.support.listPlayerEntries({ player, pageSize: 25, pageToken })}>
      {({ entries }) => (
        <DataTable
          label="Statement"
          rows={entries}
          empty="No chips have moved."
          columns={[
            { title: "When", cell: ({ createTime }) => <Time of={createTime} /> },
            {
              title: "What",
              cell: ({ kind, game }) => wordFor(KINDS, kind) ?? (gameName(game) || "Transfer"),
            },
            { title: "Detail", cell: (entry) => <Detail player={player} entry={entry} /> },
            {
              title: "Wallet",
              kind: "number",
              cell: ({ walletChange }) => walletChange !== 0n && <Change amount={walletChange} />,
            },
            {
              title: "In play",
              kind: "number",
              cell: ({ atTablesChange }) =>
                atTablesChange !== 0n && <Change amount={atTablesChange} />,
            },
            {
              title: "Chips after",
              kind: "number",
              cell: ({ balance }) => chips(balance?.netWorth ?? 0),
            },
          ]}
        />
      )}
    </Paged>
  );
}
