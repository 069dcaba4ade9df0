import type { Standing } from "@croupier/sdk/accounts";
import { useState } from "react";

import { useUpgraded } from "../features";
import { chips, signed, tone } from "../format";
import { t } from "../text";
import { Avatar } from "../ui/avatar";
import { Empty } from "../ui/parts";
import { Person } from "../ui/person";

const words = t.leaderboard;

export function Standings(props: { standings: Standing[]; ownId: string; winnings: boolean }) {
  const { standings, ownId, winnings } = props;
  const upgraded = useUpgraded();
  const [picked, setPicked] = useState<Standing>();
  if (standings.length === 0) return <Empty>{words.empty}</Empty>;
  return (
    <>
      <table className="standings">
        <thead>
          <tr>
            <th>{words.rank}</th>
            <th>{words.player}</th>
            <th className="number">{winnings ? words.winnings : words.chips}</th>
          </tr>
        </thead>
        <tbody>
          {standings.map((standing) => {
            const { rank, playerId, name, score, profile } = standing;
            return (
              <tr key={playerId} aria-current={playerId === ownId}>
                <td>
                  <span className="rank" data-rank={rank}>
                    {chips(rank)}
                  </span>
                </td>
                <td>
                  <span className="row">
                    <Avatar name={name} avatarKey={profile?.avatarKey} />
                    {playerId === ownId ? (
                      <a
                        className="player-name"
                        href={upgraded ? `#/player/${playerId}` : "#/account"}
                      >
                        <bdi>{name}</bdi>
                      </a>
                    ) : (
                      <button className="player-name" onClick={() => setPicked(standing)}>
                        <bdi>{name}</bdi>
                      </button>
                    )}
                  </span>
                </td>
                <td className={`number ${winnings || score < 0 ? tone(score) : ""}`}>
                  {winnings ? signed(score) : chips(score)}
                </td>
              </tr>
            );
          })}
        </tbody>
      </table>
      {picked && (
        <Person
          playerId={picked.playerId}
          name={picked.name}
          onClose={() => setPicked(undefined)}
        />
      )}
    </>
  );
}
