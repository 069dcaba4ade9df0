import type { LiveMatch } from "@croupier/sdk";
import { type Game, Level, type MatchSummary, Phase } from "@croupier/sdk/arcade";
import { useState } from "react";

import { casino } from "../casino";
import { useQuery } from "../hooks";
import { go, roomPath } from "../route";
import { Empty, JoinByCode, Loaded, Segments, Title } from "../ui/parts";
import { useAction } from "../ui/toasts";

const LEVELS = [
  [Level.RANDOM, "Easy"],
  [Level.REGULAR, "Regular"],
  [Level.EXPERT, "Expert"],
] as const;

export function rulesOf({ rules }: Game): string {
  if (rules.case === "grid") return `${rules.value.inARow} in a row wins.`;
  return rules.case === "reflex" ? `The first to hit ${rules.value.targetScore} squares wins.` : "";
}

function Matches({
  title,
  matches,
  verb,
}: {
  title: string;
  matches: MatchSummary[];
  verb: string;
}) {
  if (matches.length === 0) return null;
  return (
    <section className="stack">
      <h2>{title}</h2>
      <ul className="list">
        {matches.map(({ matchId, seats, phase }) => (
          <li key={matchId}>
            <span className="grow">
              {seats.map(({ name }) => name).join(" against ")}
              {phase === Phase.WAITING && <span className="muted">, waiting</span>}
            </span>
            <a className="button" href={`#/match/${matchId}`}>
              {verb}
            </a>
          </li>
        ))}
      </ul>
    </section>
  );
}

function Ways({ game }: { game: Game }) {
  const { gameId } = game;
  const { arcade } = casino;
  const [level, setLevel] = useState<Level>(Level.REGULAR);
  const [busy, run] = useAction();
  const enter = (open: () => Promise<LiveMatch>) =>
    run(async () => go(roomPath("match", await open())));
  const computers = Array.from({ length: game.seatCount - 1 }, () => ({ level }));
  return (
    <>
      {game.rules.case === "grid" && (
        <section className="panel stack">
          <h2>Against the computer</h2>
          <div className="row wrap">
            <button
              className="primary"
              disabled={busy}
              onClick={() => enter(() => arcade.create({ gameId, computers }))}
            >
              Play the computer
            </button>
            <Segments label="Level" options={LEVELS} value={level} onChange={setLevel} />
          </div>
        </section>
      )}
      <section className="panel stack">
        <h2>Against people</h2>
        <div className="row wrap">
          <button
            className={game.rules.case === "grid" ? "" : "primary"}
            disabled={busy}
            onClick={() => enter(() => arcade.quickMatch(gameId))}
          >
            Find an opponent
          </button>
          <button
            disabled={busy}
            onClick={() => enter(() => arcade.create({ gameId, inviteOnly: true }))}
          >
            Invite a friend
          </button>
          <JoinByCode
            busy={busy}
            onJoin={(inviteCode) => enter(() => arcade.join({ inviteCode }))}
          />
        </div>
      </section>
    </>
  );
}

export function ArcadeLobby({ gameId }: { gameId: string }) {
  const api = casino.api.arcade;
  const query = useQuery(async () => {
    const [{ games }, all, own] = await Promise.all([
      api.listGames({ pageSize: 100 }),
      api.listMatches({ gameId, pageSize: 10 }),
      api.listMyMatches({}),
    ]);
    const mine = own.matches.filter((match) => match.gameId === gameId);
    const others = all.matches.filter(
      ({ matchId }) => !mine.some((match) => match.matchId === matchId),
    );
    return { game: games.find((game) => game.gameId === gameId), mine, others };
  });
  const game = query.data?.game;
  return (
    <div className="page">
      <Title
        text={game?.name ?? "Arcade"}
        detail={game && `${rulesOf(game)} No chips are at stake.`}
      />
      <Loaded query={query}>
        {({ mine, others }) =>
          !game ? (
            <Empty>This casino does not offer that game.</Empty>
          ) : (
            <>
              <Ways game={game} />
              <Matches title="Your games" matches={mine} verb="Carry on" />
              <Matches title="Other games" matches={others} verb="Watch" />
            </>
          )
        }
      </Loaded>
    </div>
  );
}
