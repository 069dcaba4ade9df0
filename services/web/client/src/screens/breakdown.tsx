import { signed } from "../format";
import { t } from "../text";
import { Stat } from "../ui/parts";

/** Below this an amount shows as 0, and must not keep its sign. */
const HUNDREDTH = 0.005;

/** A result in three parts that add up to it. Only blackjack has decisions, and so mistakes. */
export function Breakdown(props: {
  game: string;
  oddsCost: number;
  mistakesCost: number;
  luck: number;
}) {
  const show = (amount: number) => signed(Math.abs(amount) < HUNDREDTH ? 0 : amount);
  return (
    <dl className="stats">
      <Stat label={t.report.odds} value={show(-props.oddsCost)} />
      {props.game === "blackjack" && (
        <Stat label={t.report.mistakes} value={show(-props.mistakesCost)} />
      )}
      <Stat label={t.report.chance} value={show(props.luck)} />
    </dl>
  );
}
