import type { Round, Spot } from "@croupier/sdk/roulette";
import type { Wheel } from "@croupier/sdk/tables";
import { useState } from "react";

import { casino } from "../casino";
import { chips, classes, span } from "../format";
import { useTicks } from "../hooks";
import { outcome } from "../house/outcome";
import { pocketName } from "../house/rules";
import { isMine } from "../table/news";
import { t } from "../text";
import type { Scene } from "./spin";
import { expectedLoss, totalOf } from "./stakes";

const words = t.roulette;
/** The seconds at which the clock changes colour. */
const HURRY = 5;

/** Only the round's net counts: a bet that won is no win if the others lost more. */
export function Result({ round: { result, bettors } }: { round: Round }) {
  const mine = bettors.find(isMine);
  return (
    <>
      {result && `${pocketName(result)}. `}
      {mine && <b className={mine.net > 0 ? "gain" : undefined}>{outcome(mine.net)}</b>}
    </>
  );
}

/** What is happening, for a player who can bet. The last result stays until their next bet. */
export function Status({ scene: { round, spinning, last } }: { scene: Scene }) {
  const mine = round?.bettors.find(isMine);
  if (spinning) return words.spinning;
  if (round?.result) return <Result round={round} />;
  if (mine) return mine.finished ? words.waiting : words.spinWhenReady;
  return (
    <>
      {last && <Result round={last} />} {round && <strong>{words.placeBets}</strong>}
    </>
  );
}

/** The player's chips and their bets, with what those lose on average or, at the end, what came back. */
export function Sums({ scene, spots, wheel }: { scene: Scene; spots: Spot[]; wheel: Wheel }) {
  const { bets = [], net = 0n } = scene.round?.bettors.find(isMine) ?? {};
  const sum = (label: string, amount: bigint | number) => (
    <span>
      {label} <b>{chips(amount)}</b>
    </span>
  );
  return (
    <p className="sums">
      {sum(words.stack, scene.seats.find(isMine)?.stack ?? 0n)} {sum(words.down, totalOf(bets))}{" "}
      {scene.round?.result
        ? sum(words.returned, totalOf(bets) + net)
        : sum(words.expectedLoss, expectedLoss(bets, spots, wheel))}
    </p>
  );
}

/** The time until betting closes. Give it a new key for each closing time. */
export function ClosingClock({ closeTime }: { closeTime: NonNullable<Round["closeTime"]> }) {
  useTicks(250);
  const leftMs = casino.clock.until(closeTime);
  const [totalMs] = useState(leftMs || 1);
  const seconds = Math.ceil(leftMs / 1000);
  return (
    <span
      className={classes("closing", seconds <= HURRY && "soon")}
      style={{ "--left": `${leftMs / totalMs}turn` } as React.CSSProperties}
      role="timer"
      aria-label={words.closesIn(span(seconds * 1000))}
    >
      {seconds}
    </span>
  );
}
