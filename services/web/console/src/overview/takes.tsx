// The house's take, as a bar chart for each game, and as a table of the same figures.

import { chips, days as datesFrom, signed, tone } from "@client/format";
import { gameName } from "@client/screens/game-name";
import { toMs } from "@croupier/sdk";
import type { DailyTake, GetOverviewResponse } from "@croupier/sdk/accounts";

import { DAY } from "../forms";
import { DataTable } from "../ui/data-table";

const dateOf = (startMs: number) => datesFrom(new Date(startMs), new Date(startMs + DAY));

function Chart(props: { game: string; takes: DailyTake[]; firstMs: number; days: number }) {
  const { game, takes, firstMs, days } = props;
  const total = takes.reduce((sum, { take }) => sum + take, 0n);
  const staked = takes.reduce((sum, day) => sum + day.staked, 0n);
  const amounts = takes.map(({ take }) => Number(take));
  const [top, bottom] = [Math.max(0, ...amounts), Math.min(0, ...amounts)];
  const heightOf = (amount: number) => (100 * Math.abs(amount)) / (top - bottom || 1);
  const zero = top === bottom ? 100 : heightOf(top);
  const summary =
    `${gameName(game)}, by day: ${signed(total)} in ${days} days. ` +
    `The best day of play made ${signed(Math.max(...amounts))}, and the worst ${signed(Math.min(...amounts))}.`;
  return (
    <figure className="take">
      <figcaption>
        <span className="row apart">
          <b>{gameName(game)}</b>
          <b className={tone(total)}>{signed(total)}</b>
        </span>
        <small className="muted">{chips(staked)} staked</small>
      </figcaption>
      <div className="scale" aria-hidden>
        <span>{signed(top)}</span>
        <span>{signed(bottom)}</span>
      </div>
      <svg viewBox={`0 0 ${days} 100`} preserveAspectRatio="none" role="img" aria-label={summary}>
        {takes.map(({ startTime, take }) => (
          <rect
            key={toMs(startTime)}
            className={tone(take)}
            x={(toMs(startTime) - firstMs) / DAY + 0.1}
            y={take > 0 ? zero - heightOf(Number(take)) : zero}
            width={0.8}
            height={heightOf(Number(take))}
          >
            <title>{`${dateOf(toMs(startTime))}: ${signed(take)}`}</title>
          </rect>
        ))}
        <line x2={days} y1={zero} y2={zero} />
      </svg>
      <div className="dates" aria-hidden>
        <span>{dateOf(firstMs)}</span>
        <span>Today</span>
      </div>
    </figure>
  );
}

export function Takes({ overview, days }: { overview: GetOverviewResponse; days: number }) {
  const { takes, computeTime } = overview;
  if (takes.length === 0) return <p className="nothing">Nobody has played in these days.</p>;
  const firstMs = (Math.floor(toMs(computeTime) / DAY) - days + 1) * DAY;
  const games = [...new Set(takes.map(({ game }) => game))].sort();
  return (
    <>
      <p className="muted small">
        What players lost, less what they won, for each day in UTC. Each game has its own scale.
      </p>
      <div className="takes">
        {games.map((game) => (
          <Chart
            key={game}
            {...{ game, firstMs, days }}
            takes={takes.filter((each) => each.game === game)}
          />
        ))}
      </div>
      <details>
        <summary>Show the figures</summary>
        <DataTable
          label="The take by day and game"
          rows={takes.toReversed()}
          columns={[
            { title: "Day", cell: ({ startTime }) => dateOf(toMs(startTime)) },
            { title: "Game", cell: ({ game }) => gameName(game) },
            { title: "Players", kind: "number", cell: ({ players }) => chips(players) },
            { title: "Rounds", kind: "number", cell: ({ rounds }) => chips(rounds) },
            { title: "Staked", kind: "number", cell: ({ staked }) => chips(staked) },
            { title: "Take", kind: "number", cell: ({ take }) => signed(take) },
          ]}
        />
      </details>
    </>
  );
}
