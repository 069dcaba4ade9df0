// Free chips, said plainly at the foot of the menu. Nothing else on the page draws the eye to them.

import { toDate } from "@croupier/sdk";
import { type Bonus, BonusKind } from "@croupier/sdk/accounts";
import { useEffect } from "react";

import { casino } from "../casino";
import { chips, when } from "../format";
import { useQuery } from "../hooks";
import { t } from "../text";
import { useAction } from "../ui/action";
import { Button } from "../ui/button";

const words = t.bonuses;
const KINDS = new Map([
  [BonusKind.DAILY, words.daily],
  [BonusKind.RESCUE, words.rescue],
]);
/** Allows for a clock that is a little ahead of the server's. */
const MARGIN_MS = 2000;

function Offer({ bonus, reload }: { bonus: Bonus; reload: () => void }) {
  const { kind, amount, claimable, nextTime } = bonus;
  const [busy, run] = useAction();
  useEffect(() => {
    if (!nextTime) return;
    const timer = setTimeout(reload, casino.clock.until(nextTime) + MARGIN_MS);
    return () => clearTimeout(timer);
  }, [nextTime, reload]);
  const text = KINDS.get(kind);
  if (!text) return null;
  const claim = () => casino.api.bonuses.claimBonus({ kind }).finally(reload);
  return (
    <li className="entry">
      <div className="grow">
        <h2>{text.title}</h2>
        <p className="muted small" role="status">
          {nextTime ? words.claimed(when(toDate(nextTime))) : text.about(chips(amount))}
        </p>
      </div>
      {claimable && (
        <Button disabled={busy} onClick={() => run(claim)}>
          {words.claim(chips(amount))}
        </Button>
      )}
    </li>
  );
}

export function Bonuses() {
  const { data, reload } = useQuery(() => casino.api.bonuses.getBonuses({}));
  // Rescue chips are not dangled before a player who would have to lose to get them.
  const shown = data?.bonuses.filter(({ claimable, nextTime }) => claimable || nextTime) ?? [];
  if (shown.length === 0) return null;
  return (
    <ul className="list bonuses" aria-label={words.label}>
      {shown.map((bonus) => (
        <Offer key={bonus.kind} bonus={bonus} reload={reload} />
      ))}
    </ul>
  );
}
