import { toMs } from "@croupier/sdk";
import type { Turn } from "@croupier/sdk/tables";
import { useState } from "react";

import { casino } from "../casino";
import { classes, span } from "../format";
import { useTicks } from "../hooks";
import { t } from "../text";

/** The seconds at which the clock starts to show a number. */
const HURRY = 10;

/** A bar along the foot of its parent. Give it a new key for each deadline. */
export function TurnClock({ turn }: { turn: Pick<Turn, "deadline" | "timeBankDeadline"> }) {
  useTicks(250);
  const [totalMs] = useState(() => casino.clock.until(turn.deadline));
  const banking = casino.clock.until(turn.deadline) === 0;
  const leftMs = casino.clock.until(banking ? turn.timeBankDeadline : turn.deadline);
  const share =
    leftMs / ((banking ? toMs(turn.timeBankDeadline) - toMs(turn.deadline) : totalMs) || 1);
  const seconds = Math.ceil(leftMs / 1000);
  return (
    <span
      className={classes("clock", banking && "banking")}
      role="timer"
      aria-label={t.play.toAct(span(seconds * 1000))}
    >
      <i style={{ scale: `${Math.min(1, share)} 1` }} />
      {(banking || seconds <= HURRY) && <b>{seconds}</b>}
    </span>
  );
}
