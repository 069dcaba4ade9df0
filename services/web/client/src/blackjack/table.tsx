import type { LiveBlackjack } from "@croupier/sdk";
import { Phase, type Round } from "@croupier/sdk/blackjack";
import { type CSSProperties, useEffect, useState } from "react";

import type { GameProps } from "../house/frame";
import { nameAt } from "../house/games";
import { seatBar } from "../house/seat-bar";
import { Bar } from "../table/bar";
import { isMine } from "../table/news";
import { t } from "../text";
import { Betting } from "./betting";
import { Felt } from "./felt";
import { revealMs } from "./hand";
import { MyTurn } from "./turn";
import { Verdict } from "./verdict";

/** The round that has just ended, until the cards of the next come or a failure undoes it. */
function useLastRound(table: LiveBlackjack): Round | undefined {
  const ifEnded = (round?: Round) => (round?.phase === Phase.ENDED ? round : undefined);
  const [last, setLast] = useState(ifEnded(table.round));
  useEffect(() => {
    const stops = [
      table.onSnapshot(() => setLast(ifEnded(table.round))),
      table.onEvent(({ kind }) => {
        if (kind.case === "roundsVoided") setLast(undefined);
        if (kind.case === "blackjackChanged" && kind.value.phase !== Phase.BETTING)
          setLast(ifEnded(kind.value));
      }),
    ];
    return () => stops.forEach((stop) => stop());
  }, [table]);
  return ifEnded(table.round) ?? last;
}

export function BlackjackTable(props: GameProps<LiveBlackjack>) {
  const { table, state, settings } = props;
  const rules = settings.blackjack;
  const last = useLastRound(table);
  const [typed, onType] = useState(String(table.player?.bet ?? rules?.minBet ?? ""));
  if (!rules) return null;
  const { round, turn } = table;
  const played = last?.players.find(isMine);
  const lead = last && played && <Verdict key={last.roundId} round={last} player={played} />;

  const actions = () => {
    if (round && turn)
      return <MyTurn key={[round.roundId, turn.turnId].join()} {...{ table, round, turn }} />;
    const bar = seatBar(props, lead);
    if (bar) return bar;
    if (round?.turn && table.player)
      return <Bar text={t.play.waitingFor(nameAt(state, round.turn.seat))} />;
    return <Betting {...{ table, rules, typed, onType, lead }} />;
  };
  // The last cards stay on the felt until someone bets again.
  const shown = round?.players.length ? round : last;
  return (
    <div className="unboxed" style={{ "--reveal": `${revealMs(last?.dealer)}ms` } as CSSProperties}>
      <Felt {...props} rules={rules} round={shown} />
      <section className="actions" aria-label={t.play.moves}>
        {actions()}
      </section>
    </div>
  );
}
