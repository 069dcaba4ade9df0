import { hasReason, type LiveMatch } from "@croupier/sdk";
import { type Game, Level } from "@croupier/sdk/arcade";
import { useState } from "react";

import { casino } from "../casino";
import { useQuery } from "../hooks";
import { go, roomPath } from "../route";
import { t } from "../text";
import { useAction } from "../ui/action";
import { Button } from "../ui/button";
import { MaintenanceBanner } from "../ui/maintenance";
import { Empty, JoinByCode, Loaded, Segments, Title } from "../ui/parts";
import { toast } from "../ui/toasts";
import { OtherMatches, OwnMatches } from "./match-lists";

const LEVELS = ([Level.RANDOM, Level.REGULAR, Level.EXPERT] as const).map(
  (level) => [level, t.arcade.levels[level]] as const,
);

async function joinOrWatch(inviteCode: string): Promise<LiveMatch> {
  try {
    return await casino.arcade.join({ inviteCode });
  } catch (error) {
    if (!hasReason(error, "MATCH_FULL", "ALREADY_SEATED")) throw error;
    const match = await casino.arcade.watchInvite(inviteCode);
    if (!match.seat) toast(t.arcade.onlyWatching);
    return match;
  }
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
          <h2>{t.arcade.againstComputer}</h2>
          <div className="row wrap">
            <Button
              className="primary"
              disabled={busy}
              onClick={() => enter(() => arcade.create({ gameId, computers }))}
            >
              {t.arcade.playComputer}
            </Button>
            <Segments label={t.arcade.level} options={LEVELS} value={level} onChange={setLevel} />
          </div>
        </section>
      )}
      <section className="panel stack">
        <h2>{t.arcade.againstPeople}</h2>
        <div className="row wrap">
          <Button
            className={game.rules.case === "grid" ? "" : "primary"}
            disabled={busy}
            onClick={() => enter(() => arcade.quickMatch(gameId))}
          >
            {t.arcade.findOpponent}
          </Button>
          <Button
            disabled={busy}
            onClick={() => enter(() => arcade.create({ gameId, inviteOnly: true }))}
          >
            {t.arcade.inviteFriend}
          </Button>
          <JoinByCode busy={busy} onJoin={(inviteCode) => enter(() => joinOrWatch(inviteCode))} />
        </div>
      </section>
    </>
  );
}

async function load(gameId: string) {
  const api = casino.api.arcade;
  const game = (await api.listGames({ pageSize: 100 })).games.find(
    (each) => each.gameId === gameId,
  );
  if (!game) return { game, mine: [], others: [] };
  const [all, own] = await Promise.all([
    api.listMatches({ gameId, pageSize: 10 }),
    api.listMyMatches({}),
  ]);
  const ids = own.matches.filter((each) => each.gameId === gameId).map(({ matchId }) => matchId);
  // A match may close between the two calls.
  const found = await Promise.allSettled(ids.map((matchId) => api.getMatch({ matchId })));
  return {
    game,
    mine: found.flatMap((each) => (each.status === "fulfilled" ? [each.value] : [])),
    others: all.matches.filter(({ matchId }) => !ids.includes(matchId)),
  };
}

export function ArcadeLobby({ gameId }: { gameId: string }) {
  const query = useQuery(() => load(gameId));
  const game = query.data?.game;
  return (
    <div className="page">
      <Title
        text={game ? t.arcade.gameName(game) : t.arcade.title}
        detail={game && `${t.arcade.rules(game)} ${t.arcade.noStakes}`}
      />
      <MaintenanceBanner />
      <Loaded query={query}>
        {({ mine, others }) =>
          !game ? (
            <Empty>{t.arcade.notOffered}</Empty>
          ) : (
            <>
              <Ways game={game} />
              <OwnMatches matches={mine} />
              <OtherMatches matches={others} />
            </>
          )
        }
      </Loaded>
    </div>
  );
}
