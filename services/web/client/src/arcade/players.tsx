import type { LiveMatch } from "@croupier/sdk";
import { type Match, Phase, type Seat, type Turn } from "@croupier/sdk/arcade";
import { useState } from "react";

import { casino } from "../casino";
import { chips, classes, isolated, span } from "../format";
import { useTicks } from "../hooks";
import { t } from "../text";
import { Person } from "../ui/person";
import { Mark } from "./grid";
import { isMe, isPerson, nameOf } from "./names";

function Seconds({ turn }: { turn: Turn }) {
  useTicks(250);
  return <span role="timer">{span(casino.clock.until(turn.deadline))}</span>;
}

export function Players({ match, state }: { match: LiveMatch; state: Match }) {
  const [picked, setPicked] = useState<Seat>();
  const { game, phase, seats } = state;
  const grid = state.state.case === "grid" ? state.state.value : undefined;
  const duel = state.state.case === "reflex" ? state.state.value : undefined;
  const isOut = (seat: Seat) => seat.left || (seat.out && phase === Phase.PLAYING);
  const status = (seat: Seat) => {
    if (isOut(seat)) return seat.left ? t.arcade.left : t.arcade.out;
    if (!isPerson(seat)) return t.arcade.computer;
    if (seat.disconnected) return t.arcade.offline;
    if (grid?.turn?.seat === seat.seat && grid.turn.deadline) return <Seconds turn={grid.turn} />;
    return seat.ready && phase !== Phase.PLAYING && t.arcade.ready;
  };
  return (
    <>
      <ul className="players" aria-label={t.arcade.players}>
        {seats.map((seat) => (
          <li
            key={seat.seat}
            className={classes(grid?.turn?.seat === seat.seat && "acting", isOut(seat) && "out")}
          >
            {grid && <Mark game={game} seat={seat.seat} />}
            <span className="grow">
              <bdi>{seat === match.seat ? t.arcade.you : nameOf(seat)}</bdi>
              <small className="muted">{status(seat)}</small>
            </span>
            <b>{chips(duel ? (duel.scores[seat.seat - 1] ?? 0) : seat.wins)}</b>
            {isPerson(seat) && !isMe(seat) && (
              <button
                className="cover"
                aria-label={t.people.about(isolated(seat.name))}
                onClick={() => setPicked(seat)}
              />
            )}
          </li>
        ))}
      </ul>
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
