import type { Line, Machine } from "@croupier/sdk/slots";

import { chips, percent, signed, tone } from "../format";
import { t } from "../text";
import { Stat } from "../ui/parts";
import { Symbols } from "./symbol-row";

const words = t.slots;

/** One way to make a line. */
function example({ symbolIds, count, mixed }: Line): string[] {
  return Array.from(
    { length: count },
    (_, index) => symbolIds[mixed ? index % symbolIds.length : 0] ?? "",
  );
}

export function Odds({ machine }: { machine: Machine }) {
  const { odds, lines } = machine;
  if (!odds) return null;
  return (
    <section className="panel stack">
      <h2>{words.odds}</h2>
      <dl className="stats">
        <Stat
          label={words.average}
          value={signed(odds.expectedNet)}
          tone={tone(odds.expectedNet)}
        />
        <Stat label={words.winning} value={percent(odds.winProbability)} />
        <Stat label={words.returned} value={percent(odds.returnToPlayer)} />
      </dl>
      <table className="pay-table">
        <caption className="muted small">{words.firstLine}</caption>
        <thead>
          <tr>
            <th>{words.line}</th>
            <th className="number">{words.pays}</th>
            <th className="number">{words.chance}</th>
          </tr>
        </thead>
        <tbody>
          {lines.map((line) => (
            <tr key={line.lineId}>
              <td>
                <span className="row wrap">
                  <span aria-hidden className="example">
                    <Symbols ids={example(line)} machine={machine} />
                  </span>
                  {words.nameOf(line)}
                </span>
              </td>
              <td className={`number ${line.pays < 0 ? "loss" : ""}`}>{chips(line.pays)}</td>
              <td className="number muted">
                {line.ways > 0
                  ? words.oneIn(
                      chips(Math.round((10 * Number(odds.outcomes)) / Number(line.ways)) / 10),
                    )
                  : words.never}
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </section>
  );
}
