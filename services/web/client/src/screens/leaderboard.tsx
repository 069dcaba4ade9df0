import { Period, type Player } from "@croupier/sdk/accounts";
import { useState } from "react";

import { casino } from "../casino";
import { chips, signed, tone } from "../format";
import { useQuery } from "../hooks";
import { IconButton } from "../ui/icon";
import { Empty, Loaded, Segments, Title } from "../ui/parts";

const PAGE_SIZE = 10;
const GAMES = [
  ["", "Net worth"],
  ["holdem", "Hold’em"],
  ["slots", "Slots"],
] as const;
const PERIODS = [
  [Period.DAY, "Today"],
  [Period.WEEK, "This week"],
  [Period.ALL_TIME, "All time"],
] as const;

export function Leaderboard({ player }: { player: Player }) {
  const [{ game, period, page }, setView] = useState({
    game: "",
    period: Period.ALL_TIME,
    page: 0,
  });
  const board = game ? { game, period } : {};
  const turnTo = (page: number) => setView({ game, period, page });
  const { leaderboard } = casino.api;
  const rows = useQuery(
    () => leaderboard.listStandings({ board, pageSize: PAGE_SIZE, skip: page * PAGE_SIZE }),
    [game, period, page].join(),
  );
  const mine = useQuery(
    () => leaderboard.getMyStanding({ board, radius: 0 }),
    [game, period].join(),
  );
  const { standing, totalSize = 0n } = mine.data ?? {};
  const pages = Math.ceil(Number(rows.data?.totalSize ?? 0) / PAGE_SIZE);
  return (
    <div className="page">
      <Title text="Leaderboard" />
      <div className="row wrap">
        <Segments
          label="Rank by"
          options={GAMES}
          value={game}
          onChange={(game) => setView({ game, period, page: 0 })}
        />
        {game && (
          <Segments
            label="Period"
            options={PERIODS}
            value={period}
            onChange={(period) => setView({ game, period, page: 0 })}
          />
        )}
      </div>
      <div className="panel row">
        <p className="grow">
          {standing ? (
            <>
              You are <strong>number {chips(standing.rank)}</strong> of {chips(totalSize)}.
            </>
          ) : player.guest ? (
            <>
              Guests are not ranked. <a href="#/account">Register</a> to take your place.
            </>
          ) : mine.data ? (
            "You are not on this board yet."
          ) : (
            "…"
          )}
        </p>
        {standing && (
          <button onClick={() => turnTo(Math.floor((Number(standing.rank) - 1) / PAGE_SIZE))}>
            Show my place
          </button>
        )}
      </div>
      <Loaded query={rows}>
        {({ standings }) =>
          standings.length === 0 ? (
            <Empty>Nobody is on this board yet.</Empty>
          ) : (
            <table className="standings">
              <thead>
                <tr>
                  <th>Rank</th>
                  <th>Player</th>
                  <th className="number">{game ? "Net winnings" : "Chips"}</th>
                </tr>
              </thead>
              <tbody>
                {standings.map(({ rank, playerId, name, score }) => (
                  <tr key={playerId} aria-current={playerId === player.playerId}>
                    <td>
                      <span className="rank" data-rank={rank}>
                        {chips(rank)}
                      </span>
                    </td>
                    <td>
                      <bdi>{name}</bdi>
                    </td>
                    <td className={`number ${game || score < 0 ? tone(score) : ""}`}>
                      {game ? signed(score) : chips(score)}
                    </td>
                  </tr>
                ))}
              </tbody>
            </table>
          )
        }
      </Loaded>
      {pages > 1 && (
        <div className="row centred">
          <IconButton
            icon="back"
            label="Previous page"
            disabled={page === 0}
            onClick={() => turnTo(page - 1)}
          />
          <span>
            Page {page + 1} of {chips(pages)}
          </span>
          <IconButton
            icon="next"
            label="Next page"
            disabled={page + 1 >= pages}
            onClick={() => turnTo(page + 1)}
          />
        </div>
      )}
    </div>
  );
}
