import type { Player, Round } from "@croupier/sdk/blackjack";

import { chips } from "../format";
import { useQuery } from "../hooks";
import { outcome } from "../house/outcome";
import { recordOf } from "../house/record";
import { t } from "../text";
import { actionName, choicesIn } from "./advice";

const words = t.blackjack;

/** How a finished round went for the player, and what any mistake cost them, win or lose. */
export function Verdict({ round, player }: { round: Round; player: Player }) {
  const { roundId, decisions } = round;
  // Without the record there is only the result: the round's own screen says why it is missing.
  const choices = useQuery(async () =>
    decisions.some(({ seat }) => seat === player.seat)
      ? choicesIn(await recordOf("blackjack", roundId))
      : [],
  ).data;
  const mistakes = choices?.filter(({ cost }) => cost > 0) ?? [];
  const [first] = mistakes;
  const cost = chips(mistakes.reduce((sum, each) => sum + each.cost, 0));
  const best = first?.values[0];
  return (
    <span className="late">
      <b className={player.net > 0 ? "gain" : undefined}>{outcome(player.net)}</b>{" "}
      {first && best && (
        <a href={`#/rounds/blackjack/${roundId}`}>
          {mistakes.length === 1
            ? words.mistake(actionName(first.decision.action), actionName(best.action), cost)
            : words.mistakes(mistakes.length, cost)}
        </a>
      )}
      {!first && !!choices?.length && words.noMistake}
    </span>
  );
}
