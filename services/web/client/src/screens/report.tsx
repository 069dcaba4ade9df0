import { toDate, toMs } from "@croupier/sdk";
import type { BalancePoint, GameReport } from "@croupier/sdk/accounts";
import { useState } from "react";

import { casino } from "../casino";
import { chips, gameName, signed, span, tone, when } from "../format";
import { useQuery } from "../hooks";
import { Empty, Loaded, Segments, Stat, Title } from "../ui/parts";

const SPANS = [
  [1, "Today"],
  [7, "7 days"],
  [30, "30 days"],
  [0, "All time"],
] as const;

function Worth({ points }: { points: BalancePoint[] }) {
  const values = points.map((point) => Number(point.netWorth));
  const [first = 0, last = 0] = [values[0], values.at(-1)];
  const [low, high] = [Math.min(...values), Math.max(...values)];
  const y = (value: number) => (high === low ? 50 : 96 - ((value - low) / (high - low)) * 92);
  const line = values
    .map((value, index) => `${(index / (values.length - 1)) * 100},${y(value)}`)
    .join(" ");
  return (
    <figure className={`chart ${tone(last - first)}`}>
      <div className="axis y">
        <span>{chips(high)}</span>
        <span>{chips(low)}</span>
      </div>
      <svg
        viewBox="0 0 100 100"
        preserveAspectRatio="none"
        role="img"
        aria-label={`Your chips went from ${chips(first)} to ${chips(last)}`}
      >
        <polygon points={`0,100 ${line} 100,100`} />
        <line x2="100" y1={y(first)} y2={y(first)} />
        <polyline points={line} />
      </svg>
      <div className="axis x">
        <span>{when(toDate(points[0]?.time))}</span>
        <span>{when(toDate(points.at(-1)?.time))}</span>
      </div>
    </figure>
  );
}

/** Bars to either side of zero: what happened, against what the odds said. */
function Luck({ games }: { games: GameReport[] }) {
  const bars = games.flatMap(({ game, net, expectedNet }) => [
    { label: `${gameName(game)}, actual`, value: Number(net), kind: tone(net) },
    ...(expectedNet === undefined
      ? []
      : [{ label: `${gameName(game)}, expected`, value: expectedNet, kind: "expected" }]),
  ]);
  const values = bars.map((bar) => bar.value);
  const low = Math.min(0, ...values);
  const range = Math.max(0, ...values) - low || 1;
  const share = (value: number) => `${(value / range) * 100}%`;
  return (
    <dl className="bars">
      {bars.map(({ label, value, kind }) => (
        <div key={label} className={kind}>
          <dt>{label}</dt>
          <dd className="number">{signed(value)}</dd>
          <dd className="track" aria-hidden>
            <i style={{ left: share(Math.min(0, value) - low), width: share(Math.abs(value)) }} />
            <b style={{ left: share(-low) }} />
          </dd>
        </div>
      ))}
    </dl>
  );
}

export function Report() {
  const [days, setDays] = useState<number>(0);
  const report = useQuery(() => casino.api.reports.getReport({ days }), days);
  const house = useQuery(() => casino.api.reports.getHouseTake({})).data;
  return (
    <div className="page">
      <Title text="My report" />
      <Segments label="Period" options={SPANS} value={days} onChange={setDays} />
      <Loaded query={report}>
        {({ games, total, balances }) =>
          !total?.rounds ? (
            <Empty>You have not played for chips in this time, so you have lost none.</Empty>
          ) : (
            <>
              <dl className="stats panel">
                <Stat label="Net result" value={signed(total.net)} tone={tone(total.net)} />
                <Stat label="Staked" value={chips(total.staked)} />
                <Stat label="Hands and spins" value={chips(total.rounds)} />
                <Stat label="Time played" value={span(toMs(total.timePlayed))} />
              </dl>
              <section className="panel stack">
                <h2>Actual against expected</h2>
                <Luck games={games} />
                <p className="muted small">
                  The longer you play a game of chance, the nearer your average result comes to the
                  expected one. Poker has no fixed odds.
                </p>
              </section>
              {balances.length > 1 && (
                <section className="panel stack">
                  <h2>Your chips, play by play</h2>
                  <Worth points={balances} />
                </section>
              )}
            </>
          )
        }
      </Loaded>
      {house && house.games.length > 0 && (
        <section className="panel stack">
          <h2>
            The house is {house.take < 0 ? "down" : "up"} {chips(Math.abs(Number(house.take)))}
          </h2>
          {house.games.map(({ game, players, playersAhead }) => (
            <p key={game} className="muted">
              Players who are ahead at {gameName(game)}: {chips(playersAhead)} of {chips(players)}.
            </p>
          ))}
        </section>
      )}
    </div>
  );
}
