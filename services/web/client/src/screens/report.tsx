import { toDate, toMs } from "@croupier/sdk";
import type { BalancePoint, GameReport } from "@croupier/sdk/accounts";

import { casino } from "../casino";
import { chips, signed, span, tone, when } from "../format";
import { useKept, useQuery } from "../hooks";
import { t } from "../text";
import { Empty, Loaded, Segments, Stat, Title } from "../ui/parts";
import { Breakdown } from "./breakdown";
import { gameName } from "./game-name";

const words = t.report;

const SPANS = [
  [1, t.leaderboard.today],
  [7, words.days(7)],
  [30, words.days(30)],
  [0, t.leaderboard.allTime],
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
        aria-label={words.went(chips(first), chips(last))}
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
    { label: words.actual(gameName(game)), value: Number(net), kind: tone(net) },
    ...(expectedNet === undefined
      ? []
      : [{ label: words.expected(gameName(game)), value: expectedNet, kind: "expected" }]),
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

/** Each game whose odds are known, split into what they cost, what mistakes cost, and luck. */
function Causes({ games }: { games: GameReport[] }) {
  const known = games.filter(({ luck }) => luck !== undefined);
  if (known.length === 0) return null;
  return (
    <section className="panel stack">
      <h2>{words.causes}</h2>
      {known.map(({ game, net, oddsCost = 0, mistakesCost = 0, luck = 0 }) => (
        <div key={game} role="group" aria-label={gameName(game)}>
          <h3>
            {gameName(game)} <span className={tone(net)}>{signed(net)}</span>
          </h3>
          <Breakdown {...{ game, oddsCost, mistakesCost, luck }} />
        </div>
      ))}
      <p className="muted small">{words.aboutCauses}</p>
    </section>
  );
}

export function Report() {
  const [days, setDays] = useKept<number>("days", 0);
  const report = useQuery(() => casino.api.reports.getReport({ days }), days);
  const house = useQuery(() => casino.api.reports.getHouseTake({})).data;
  return (
    <div className="page">
      <Title text={t.menu.screens.report.title}>
        <a href="#/statement">{t.menu.screens.statement.title}</a>
      </Title>
      <Segments label={t.leaderboard.period} options={SPANS} value={days} onChange={setDays} />
      <Loaded query={report}>
        {({ games, total, balances }) =>
          !total?.rounds ? (
            <Empty>{words.empty}</Empty>
          ) : (
            <>
              <dl className="stats panel">
                <Stat label={words.net} value={signed(total.net)} tone={tone(total.net)} />
                <Stat label={words.staked} value={chips(total.staked)} />
                <Stat label={words.rounds} value={chips(total.rounds)} />
                <Stat label={words.time} value={span(toMs(total.timePlayed))} />
              </dl>
              <section className="panel stack">
                <h2>{words.luck}</h2>
                <Luck games={games} />
                <p className="muted small">
                  {words.aboutLuck}{" "}
                  {games.some(({ game }) => game === "tournament") && words.aboutTournaments}
                </p>
              </section>
              <Causes games={games} />
              {balances.length > 1 && (
                <section className="panel stack">
                  <h2>{words.worth}</h2>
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
            {house.take < 0
              ? words.houseDown(chips(-house.take))
              : words.houseUp(chips(house.take))}
          </h2>
          {house.games.map(({ game, players, playersAhead, rake }) => (
            <p key={game} className="muted">
              {words.ahead(gameName(game), chips(playersAhead), chips(players))}{" "}
              {rake > 0 && (game === "tournament" ? words.fees : words.rake)(chips(rake))}
            </p>
          ))}
        </section>
      )}
    </div>
  );
}
