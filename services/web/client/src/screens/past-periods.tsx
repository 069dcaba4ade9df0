import { toDate } from "@croupier/sdk";
import { type PastPeriod, Period } from "@croupier/sdk/accounts";

import { casino } from "../casino";
import { chips, days, signed, tone } from "../format";
import { useQuery } from "../hooks";
import { t } from "../text";
import { Pager, type Pages } from "../ui/pager";
import { Loaded } from "../ui/parts";

const words = t.leaderboard;

export function datesOf({ startTime, endTime }: PastPeriod): string {
  return days(toDate(startTime), toDate(endTime));
}

/** The days or weeks that have ended, each with its first three. */
export function PastPeriods(props: {
  board: { game: string; period: Period; ranked: boolean };
  pages: Pages;
  onOpen: (period: PastPeriod) => void;
}) {
  const { board, pages, onOpen } = props;
  const query = useQuery(
    () => casino.api.leaderboard.listPastPeriods({ board, pageToken: pages.token }),
    JSON.stringify([board, pages.token]),
  );
  const title = board.period === Period.DAY ? words.pastDays : words.pastWeeks;
  return (
    <section className="stack" aria-label={title}>
      <h2>{title}</h2>
      <p className="muted small">
        {query.data?.periods.length === 0 && words.noPast} {words.inUtc}
      </p>
      <Loaded query={query}>
        {({ periods, nextPageToken }) => (
          <>
            {periods.map((period) => (
              <div key={datesOf(period)} className="panel stack past">
                <div className="row wrap apart">
                  <h3>{datesOf(period)}</h3>
                  {period.winners.length > 0 ? (
                    <button onClick={() => onOpen(period)}>{words.allStandings}</button>
                  ) : (
                    <p className="muted small">{words.nobodyPlayed}</p>
                  )}
                </div>
                {period.winners.map(({ playerId, rank, name, score }) => (
                  <p key={playerId} className="row wrap">
                    <span className="rank" data-rank={rank}>
                      {chips(rank)}
                    </span>
                    <bdi className="grow">{name}</bdi>
                    <span className={`number ${tone(score)}`}>{signed(score)}</span>
                  </p>
                ))}
              </div>
            ))}
            <Pager pages={pages} next={nextPageToken} />
          </>
        )}
      </Loaded>
    </section>
  );
}
