import { type PastPeriod, Period, type Player } from "@croupier/sdk/accounts";

import { casino } from "../casino";
import { useAllowed, useUpgraded } from "../features";
import { chips } from "../format";
import { useKept, useQuery, useTicks } from "../hooks";
import { t } from "../text";
import { useAction } from "../ui/action";
import { IconButton } from "../ui/icon";
import { usePages } from "../ui/pager";
import { Loaded, Segments, Title } from "../ui/parts";
import { datesOf, PastPeriods } from "./past-periods";
import { Standings } from "./standings";

const words = t.leaderboard;
const api = casino.api.leaderboard;

const PAGE_SIZE = 10;
const REFRESH_MS = 10_000;
const GAMES = [["", words.netWorth] as const, ...Object.entries(t.menu.games)];
const PERIODS = [
  [Period.DAY, words.today],
  [Period.WEEK, words.week],
  [Period.ALL_TIME, words.allTime],
] as const;
const SCOPES = [
  ["ranked", words.ranked],
  ["all", words.allResults],
] as const;

interface View {
  game: string;
  period: Period;
  /** Ranked, unless the player has asked for all results. */
  all?: boolean;
  /** A day or a week that has ended, in place of the present one. */
  past?: Pick<PastPeriod, "startTime"> & { dates: string };
  page: number;
}

const focusOnArrival = (heading: HTMLElement | null) => heading?.focus({ preventScroll: true });

export function Leaderboard({ player }: { player: Player }) {
  const [view, setView] = useKept<View>("board", { game: "", period: Period.ALL_TIME, page: 0 });
  const { game, period, past, page } = view;
  const [allowed, upgraded] = [useAllowed(), useUpgraded()];
  const ranked = upgraded && !view.all;
  const board = game ? { game, period, ranked, time: past?.startTime } : { ranked };
  const pastPages = usePages();
  const turnTo = (page: number) => setView({ ...view, page });
  const choose = (change: Partial<View>) => {
    setView({ ...view, ...change, page: 0 });
    pastPages.setTrail([]);
  };
  const openPast = (ended: PastPeriod) => {
    setView({ ...view, past: { startTime: ended.startTime, dates: datesOf(ended) }, page: 0 });
    scrollTo(0, 0);
  };
  const myStanding = () => api.getMyStanding({ board, radius: 0 });
  // Ranks move as others play, so the rows and the player's own rank are always read together.
  const query = useQuery(
    async () => {
      const rows = api.listStandings({ board, pageSize: PAGE_SIZE, skip: page * PAGE_SIZE });
      const [{ standings, totalSize }, { standing }] = await Promise.all([rows, myStanding()]);
      return { standings, totalSize, standing, winnings: game !== "" };
    },
    [game, period, ranked, past?.dates, page, useTicks(REFRESH_MS)].join(),
  );
  const [, run] = useAction();
  const showPlace = async () => {
    const { standing } = await myStanding();
    if (standing) turnTo(Math.floor((Number(standing.rank) - 1) / PAGE_SIZE));
    query.reload();
  };
  const { standing, totalSize = 0n } = query.data ?? {};
  const pages = Math.max(page + 1, Math.ceil(Number(totalSize) / PAGE_SIZE));
  return (
    <div className="page">
      <Title text={t.menu.screens.leaderboard.title} />
      <div className="row wrap">
        <Segments
          label={words.rankBy}
          options={GAMES.filter(([name]) => allowed(name))}
          value={game}
          onChange={(game) => choose({ game, past: undefined })}
        />
        {game && (
          <Segments
            label={words.period}
            options={PERIODS}
            value={past ? Period.UNSPECIFIED : period}
            onChange={(period) => choose({ period, past: undefined })}
          />
        )}
        {upgraded && (
          <Segments
            label={words.scope}
            options={SCOPES}
            value={ranked ? "ranked" : "all"}
            onChange={(scope) => choose({ all: scope === "all" })}
          />
        )}
      </div>
      {upgraded && <p className="muted small">{ranked ? words.aboutRanked : words.aboutAll}</p>}
      {past && (
        <div className="row wrap apart">
          <h2 ref={focusOnArrival} tabIndex={-1}>
            {words.finalStandings(past.dates)}
          </h2>
          <button onClick={() => setView({ ...view, past: undefined, page: 0 })}>
            {words.backToNow}
          </button>
        </div>
      )}
      <div className="panel row wrap apart">
        {standing ? (
          <>
            <strong>
              {(past ? words.pastPlace : words.place)(chips(standing.rank), chips(totalSize))}
            </strong>
            <button onClick={() => run(showPlace)}>{words.showPlace}</button>
          </>
        ) : player.guest ? (
          <p>
            {words.guests} {allowed("password-sign-up") && <a href="#/account">{words.register}</a>}
          </p>
        ) : (
          <p>{query.data ? (past ? words.pastAbsent : words.absent) : "…"}</p>
        )}
      </div>
      <Loaded query={query}>
        {({ standings, winnings }) => (
          <Standings standings={standings} winnings={winnings} ownId={player.playerId} />
        )}
      </Loaded>
      {pages > 1 && (
        <div className="row centred">
          <IconButton
            icon="back"
            label={words.previous}
            aria-disabled={page === 0}
            onClick={() => turnTo(Math.max(0, page - 1))}
          />
          <span>{words.page(chips(page + 1), chips(pages))}</span>
          <IconButton
            icon="next"
            label={words.next}
            aria-disabled={page + 1 === pages}
            onClick={() => turnTo(Math.min(pages - 1, page + 1))}
          />
        </div>
      )}
      {upgraded && game && period !== Period.ALL_TIME && !past && (
        <PastPeriods board={{ game, period, ranked }} pages={pastPages} onOpen={openPast} />
      )}
    </div>
  );
}
