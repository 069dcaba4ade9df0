import { Period, type Player, type Standing } from "@croupier/sdk/accounts";

import { casino } from "../casino";
import { chips, signed, tone } from "../format";
import { useKept, useQuery, useTicks } from "../hooks";
import { t } from "../text";
import { useAction } from "../ui/action";
import { Avatar } from "../ui/avatar";
import { IconButton } from "../ui/icon";
import { Empty, Loaded, Segments, Title } from "../ui/parts";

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

function Standings(props: { standings: Standing[]; ownId: string; winnings: boolean }) {
  const { standings, ownId, winnings } = props;
  if (standings.length === 0) return <Empty>{words.empty}</Empty>;
  return (
    <table className="standings">
      <thead>
        <tr>
          <th>{words.rank}</th>
          <th>{words.player}</th>
          <th className="number">{winnings ? words.winnings : words.chips}</th>
        </tr>
      </thead>
      <tbody>
        {standings.map(({ rank, playerId, name, score, profile }) => (
          <tr key={playerId} aria-current={playerId === ownId}>
            <td>
              <span className="rank" data-rank={rank}>
                {chips(rank)}
              </span>
            </td>
            <td>
              <span className="row">
                <Avatar name={name} avatarKey={profile?.avatarKey} />
                <bdi>{name}</bdi>
              </span>
            </td>
            <td className={`number ${winnings || score < 0 ? tone(score) : ""}`}>
              {winnings ? signed(score) : chips(score)}
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

export function Leaderboard({ player }: { player: Player }) {
  const [view, setView] = useKept("board", { game: "", period: Period.ALL_TIME, page: 0 });
  const { game, period, page } = view;
  const board = game ? { game, period } : {};
  const turnTo = (page: number) => setView({ game, period, page });
  const myStanding = () => api.getMyStanding({ board, radius: 0 });
  // Ranks move as others play, so the rows and the player's own rank are always read together.
  const query = useQuery(
    async () => {
      const rows = api.listStandings({ board, pageSize: PAGE_SIZE, skip: page * PAGE_SIZE });
      const [{ standings, totalSize }, { standing }] = await Promise.all([rows, myStanding()]);
      return { standings, totalSize, standing, winnings: game !== "" };
    },
    [game, period, page, useTicks(REFRESH_MS)].join(),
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
          options={GAMES}
          value={game}
          onChange={(game) => setView({ game, period, page: 0 })}
        />
        {game && (
          <Segments
            label={words.period}
            options={PERIODS}
            value={period}
            onChange={(period) => setView({ game, period, page: 0 })}
          />
        )}
      </div>
      <div className="panel row wrap apart">
        {standing ? (
          <>
            <strong>{words.place(chips(standing.rank), chips(totalSize))}</strong>
            <button onClick={() => run(showPlace)}>{words.showPlace}</button>
          </>
        ) : player.guest ? (
          <p>
            {words.guests} <a href="#/account">{words.register}</a>
          </p>
        ) : (
          <p>{query.data ? words.absent : "…"}</p>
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
    </div>
  );
}
