import type { LiveMatch } from "@croupier/sdk";
import { type Cell, type Game, type Match, Phase, Verdict } from "@croupier/sdk/arcade";
import { useEffect, useState } from "react";

import { casino } from "../casino";
import { classes } from "../format";
import { InviteFriends } from "../friends/invite";
import { useQuery, useStore } from "../hooks";
import { quitTo, roomPath } from "../route";
import { play } from "../sound";
import { t } from "../text";
import { useAction } from "../ui/action";
import { Button } from "../ui/button";
import { Confirm } from "../ui/dialog";
import { Missing } from "../ui/missing";
import { Empty, Invite, Loaded, Loading, Title } from "../ui/parts";
import { Duel } from "./duel";
import { Grid } from "./grid";
import { quitting } from "./my-matches";
import { hasVacancy, headline } from "./names";
import { Players } from "./players";

interface Props {
  match: LiveMatch;
  state: Match;
  game: Game;
}

function Controls({ match, state, game, onHint }: Props & { onHint: () => Promise<void> }) {
  const [busy, run] = useAction();
  const [asking, setAsking] = useState<{ to: "resign" | "leave"; stage: string }>();
  const { phase, seats, bout } = state;
  const { seat, inviteCode } = match;
  // Each stage has its own buttons, in the places of the last one's.
  const stage = [phase, bout, seat?.seat, seat?.out].join();
  const button = (text: string, onClick: () => void, className?: string, off = false) => (
    <Button {...{ className, onClick }} meaning={stage + text} disabled={busy || off}>
      {text}
    </Button>
  );
  const does = (call: () => Promise<unknown>) => () => run(call);
  const asks = (to: "resign" | "leave") => () => setAsking({ to, stage });
  if (!seat) {
    const join = does(() => casino.arcade.join({ matchId: match.id, inviteCode }));
    return (
      <div className="controls">{hasVacancy(state) && button(t.arcade.join, join, "primary")}</div>
    );
  }
  const playing = phase === Phase.PLAYING && !seat.out;
  const hints = game.rules.case === "grid" && game.rules.value.allowHints;
  const leave = async () => {
    quitting.add(match);
    await match.leave();
    quitTo(`arcade/${game.gameId}`);
  };
  const onClose = () => setAsking(undefined);
  return (
    <div className="controls">
      {game.rules.case === "reflex" &&
        phase === Phase.WAITING &&
        button(
          seat.ready ? t.arcade.notReady : t.arcade.ready,
          does(() => match.setReady(!seat.ready)),
          seat.ready ? "" : "primary",
        )}
      {phase === Phase.ENDED &&
        button(
          seat.ready ? t.arcade.askedRematch : t.arcade.rematch,
          does(() => match.rematch()),
          "primary",
          seat.ready || seats.some((each) => each.left),
        )}
      {hasVacancy(state) && <InviteFriends room={match} />}
      {playing && hints && button(t.arcade.hint, does(onHint), "", !match.turn)}
      {playing && button(t.arcade.resign, asks("resign"))}
      {phase !== Phase.CLOSED && button(t.arcade.leave, asks("leave"))}
      {asking?.to === "resign" && asking.stage === stage && (
        <Confirm
          title={t.arcade.resignTitle}
          action={t.arcade.resign}
          onConfirm={() => match.resign()}
          onClose={onClose}
        >
          <p>{t.arcade.resignCost}</p>
        </Confirm>
      )}
      {asking?.to === "leave" && (
        <Confirm
          title={t.arcade.leaveTitle}
          action={t.arcade.leave}
          onConfirm={leave}
          onClose={onClose}
        >
          <p>{playing ? t.arcade.leaveLoses : t.arcade.leaveCost}</p>
        </Confirm>
      )}
    </div>
  );
}

function Bout({ match, state, game }: Props) {
  const [hint, setHint] = useState<{ cell?: Cell; turnId?: number }>({});
  useEffect(
    () =>
      match.onEvent(({ kind }, { live }) => {
        if (!live) return;
        if (kind.case === "markPlaced" || kind.case === "countedDown") play("tick");
        if (kind.case === "squareHit" && kind.value.seat === match.seat?.seat) play("turn");
        if (kind.case === "verdictGiven" && kind.value.verdict === Verdict.WON) play("win");
      }),
    [match],
  );
  const { rules } = game;
  const turnId = match.turn?.turnId;
  return (
    <div className="bout">
      <Title
        text={t.arcade.gameName(game)}
        detail={t.arcade.rules(game)}
        back={`arcade/${game.gameId}`}
      />
      <Players {...{ match, state }} />
      <p className={classes("headline", state.verdict === Verdict.WON && "won")} role="status">
        {headline(state)}
      </p>
      {hasVacancy(state) && match.inviteCode && (
        <Invite code={match.inviteCode} path={roomPath("match", match)} />
      )}
      {state.state.case === "grid" && rules.case === "grid" && (
        <Grid
          {...{ match, state }}
          grid={state.state.value}
          rules={rules.value}
          hint={hint.turnId === turnId ? hint.cell : undefined}
        />
      )}
      {state.state.case === "reflex" && rules.case === "reflex" && (
        <Duel match={match} duel={state.state.value} rules={rules.value} />
      )}
      <Controls
        {...{ match, state, game }}
        onHint={async () => setHint({ cell: await match.hint(), turnId })}
      />
    </div>
  );
}

function Following({ match }: { match: LiveMatch }) {
  const state = useStore(match);
  if (useStore(match.status) !== "gone")
    return state?.game ? <Bout {...{ match, state }} game={state.game} /> : <Loading />;
  const toMenu = <button onClick={() => quitTo("")}>{t.common.toMenu}</button>;
  return state ? (
    <Empty>
      <h1>{t.arcade.over}</h1>
      {toMenu}
    </Empty>
  ) : (
    <Missing
      title={t.arcade.notFound}
      text={t.arcade.needsCode}
      find={async (code) => roomPath("match", await casino.arcade.watchInvite(code))}
    >
      {toMenu}
    </Missing>
  );
}

export function MatchScreen({ id, inviteCode }: { id: string; inviteCode: string }) {
  const query = useQuery(async () => {
    const match = casino.arcade.watch(id, inviteCode);
    // A seated player gets in with no code, or a wrong one, and needs the right one for friends.
    if ((await match.until(() => true).catch(() => undefined))?.inviteOnly) {
      const known = await casino.api.arcade.getMatch({ matchId: id, inviteCode: match.inviteCode });
      match.inviteCode = known.inviteCode;
    }
    return match;
  });
  return <Loaded query={query}>{(match) => <Following match={match} />}</Loaded>;
}
