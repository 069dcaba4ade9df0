import type { LiveMatch } from "@croupier/sdk";
import {
  type Cell,
  EndReason,
  Level,
  type Match,
  Phase,
  type Turn,
  Verdict,
} from "@croupier/sdk/arcade";
import { useEffect, useState } from "react";

import { casino } from "../casino";
import { classes, sentence } from "../format";
import { useStore, useTicks } from "../hooks";
import { quitTo, roomPath, route } from "../route";
import { play } from "../sound";
import { Empty, Invite, Loading, Title } from "../ui/parts";
import { useAction } from "../ui/toasts";
import { Duel } from "./duel";
import { Grid, Mark } from "./grid";
import { rulesOf } from "./lobby";

const ENDINGS: Partial<Record<EndReason, string>> = {
  [EndReason.RESIGNED]: " by resignation",
  [EndReason.TIMED_OUT]: " on time",
  [EndReason.DISCONNECTED]: " by disconnection",
};

// A match stays open behind the menu, as its stream is what shows that the player is still there.
route.subscribe((path) => {
  if (path === "") return;
  for (const match of casino.arcade.open.get()) {
    if (!path.toLowerCase().startsWith(`match/${match.id}`)) match.close();
  }
});

function headline(match: LiveMatch, { phase, seats, game, state, result, verdict }: Match): string {
  const name = (seat?: number) => sentence(seats.find((each) => each.seat === seat)?.name ?? "");
  if (result) {
    const who = verdict === Verdict.WON ? "You win" : `${name(result.winnerSeat)} wins`;
    if (result.winnerSeat) return `${who}${ENDINGS[result.reason] ?? ""}.`;
    return result.reason === EndReason.DRAWN ? "It is a draw." : "The game was stopped.";
  }
  if (phase === Phase.CLOSED) return "This game has closed.";
  if (phase === Phase.WAITING) {
    return seats.length < (game?.seatCount ?? 0)
      ? "Waiting for an opponent…"
      : "It starts when everyone is ready.";
  }
  if (state.case === "reflex")
    return state.value.countdown
      ? `Get ready: ${state.value.countdown.secondsLeft}`
      : "Hit the square!";
  return match.turn ? "Your move." : `${name(state.value?.turn?.seat)} is thinking…`;
}

function Seconds({ turn }: { turn: Turn }) {
  useTicks(250);
  return <span role="timer">{Math.ceil(casino.clock.until(turn.deadline) / 1000)} s</span>;
}

function Bout({ match, state }: { match: LiveMatch; state: Match }) {
  const [busy, run] = useAction();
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
  const { game, phase, seats } = state;
  const { seat, inviteCode } = match;
  const grid = state.state.case === "grid" ? state.state.value : undefined;
  const duel = state.state.case === "reflex" ? state.state.value : undefined;
  const rules = game?.rules;
  const lobby = `arcade/${game?.gameId ?? ""}`;
  const vacant = phase === Phase.WAITING && seats.length < (game?.seatCount ?? 0);
  const turnId = match.turn?.turnId;
  const button = (text: string, call: () => Promise<unknown>, className?: string, off = false) => (
    <button className={className} disabled={busy || off} onClick={() => run(call)}>
      {text}
    </button>
  );
  return (
    <div className="bout">
      <Title text={game?.name ?? ""} detail={game && rulesOf(game)} back={lobby} />
      <ul className="players" aria-label="Players">
        {seats.map((each) => (
          <li key={each.seat} className={classes(grid?.turn?.seat === each.seat && "acting")}>
            {grid && <Mark game={game} seat={each.seat} />}
            <span className="grow">
              <bdi>
                {each === seat
                  ? "You"
                  : each.level === Level.UNSPECIFIED
                    ? each.name
                    : sentence(each.name)}
              </bdi>
              <small className="muted">
                {each.left ? (
                  "Left"
                ) : each.level !== Level.UNSPECIFIED ? (
                  "Computer"
                ) : each.disconnected ? (
                  "Offline"
                ) : grid?.turn?.seat === each.seat && grid.turn.deadline ? (
                  <Seconds turn={grid.turn} />
                ) : each.ready && phase !== Phase.PLAYING ? (
                  "Ready"
                ) : (
                  ""
                )}
              </small>
            </span>
            <b>{duel ? (duel.scores[each.seat - 1] ?? 0) : each.wins}</b>
          </li>
        ))}
      </ul>
      <p className={classes("headline", state.verdict === Verdict.WON && "won")} role="status">
        {headline(match, state)}
      </p>
      {vacant && inviteCode && <Invite code={inviteCode} path={roomPath("match", match)} />}
      {grid && rules?.case === "grid" && (
        <Grid
          {...{ match, state, grid }}
          rules={rules.value}
          hint={hint.turnId === turnId ? hint.cell : undefined}
        />
      )}
      {duel && rules?.case === "reflex" && <Duel {...{ match, duel }} rules={rules.value} />}
      <div className="row centred">
        {!seat &&
          vacant &&
          button(
            "Join this game",
            () => casino.arcade.join({ matchId: match.id, inviteCode }),
            "primary",
          )}
        {seat &&
          duel &&
          phase === Phase.WAITING &&
          button(
            seat.ready ? "Not ready" : "Ready",
            () => match.setReady(!seat.ready),
            seat.ready ? "" : "primary",
          )}
        {seat &&
          phase === Phase.ENDED &&
          button(
            seat.ready ? "Asked for a rematch" : "Rematch",
            () => match.rematch(),
            "primary",
            seat.ready || seats.some((each) => each.left),
          )}
        {seat &&
          phase === Phase.PLAYING &&
          rules?.case === "grid" &&
          rules.value.allowHints &&
          button(
            "Hint",
            async () => setHint({ cell: await match.hint(), turnId }),
            "",
            turnId === undefined,
          )}
        {seat && phase === Phase.PLAYING && button("Resign", () => match.resign(), "", seat.out)}
        {seat &&
          phase !== Phase.CLOSED &&
          button("Leave", () => match.leave().then(() => quitTo(lobby)))}
      </div>
    </div>
  );
}

export function MatchScreen({ id, inviteCode }: { id: string; inviteCode: string }) {
  const [match] = useState(() => casino.arcade.watch(id, inviteCode));
  const state = useStore(match);
  if (useStore(match.status) !== "gone")
    return state ? <Bout match={match} state={state} /> : <Loading />;
  return (
    <Empty>
      <h1>This game is over</h1>
      <button onClick={() => quitTo("")}>Back to the menu</button>
    </Empty>
  );
}
