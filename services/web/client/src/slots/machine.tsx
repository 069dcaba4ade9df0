import { hasReason, toMs } from "@croupier/sdk";
import type { Machine, Spin, SpinResult, Symbol } from "@croupier/sdk/slots";
import { useEffect, useState } from "react";

import { casino } from "../casino";
import { chips, classes, signed, span } from "../format";
import { useKeys } from "../hooks";
import { play } from "../sound";
import { suspense } from "../ui/header";
import { useAction } from "../ui/toasts";
import { SymbolArt } from "./symbols";

/** However late the answer comes, the reels stop at least this far apart. */
const LEAST_GAP_MS = 150;

function Reel(props: { symbols: Symbol[]; showing: number; turning: boolean; lit: boolean }) {
  const { symbols, showing, turning, lit } = props;
  // Only the pay line is shown at rest: symbols above and below it would suggest near misses.
  const strip = turning
    ? [...symbols, ...symbols.slice(0, 1)]
    : symbols.slice(showing, showing + 1);
  return (
    <div
      className={classes("reel", turning ? "turning" : "stopped", lit && "lit")}
      aria-hidden={turning}
    >
      <div style={{ animationDuration: turning ? `${symbols.length * 70}ms` : undefined }}>
        {strip.map((symbol, index) => (
          <SymbolArt key={index} symbol={symbol} />
        ))}
      </div>
    </div>
  );
}

function outcome({ net, line }: SpinResult): string {
  const sum =
    net > 0
      ? `You win ${chips(net)}.`
      : net < 0
        ? `You lose ${chips(-net)}.`
        : "You get the price back.";
  return line ? `${line.name}. ${sum}` : sum;
}

export function Cabinet(props: {
  machine: Machine;
  onSpun: (spin: Spin) => void;
  onChanged: () => void;
}) {
  const { machine, onSpun, onChanged } = props;
  const { reels, symbols } = machine;
  const [{ result, stopped }, setReels] = useState<{ result?: SpinResult; stopped: number }>({
    stopped: reels.length,
  });
  const [busy, run] = useAction();
  useEffect(() => () => suspense.set(false), []);

  const spin = async () => {
    const started = performance.now();
    suspense.set(true);
    setReels({ stopped: 0 });
    try {
      const spun = await casino.slots.spin(machine);
      const stops = (spun.result?.reels ?? []).map((reel) => toMs(reel.stopAfter));
      for (const [index, stopAfter] of stops.entries()) {
        const wait = Math.max(LEAST_GAP_MS, started + stopAfter - performance.now());
        await new Promise((resolve) => setTimeout(resolve, wait));
        setReels({ result: spun.result, stopped: index + 1 });
        play("tick");
      }
      // A line that pays back less than the price is a loss, and sounds like any other.
      if (spun.result && spun.result.net > 0) play("win");
      onSpun(spun);
    } catch (error) {
      setReels({ stopped: reels.length });
      if (hasReason(error, "MACHINE_CHANGED")) onChanged();
      throw error;
    } finally {
      suspense.set(false);
    }
  };
  const pull = () => {
    if (!busy) run(spin);
  };
  useKeys({ s: pull });

  const shown = stopped === reels.length ? result : undefined;
  const won = shown !== undefined && shown.net > 0;
  return (
    <section className={classes("cabinet", won && "won")} aria-label="Slot machine">
      <h2>{machine.name}</h2>
      <div className="reels">
        {reels.map((_, index) => {
          const stop = result?.reels[index];
          const showing = stop
            ? symbols.findIndex(({ symbolId }) => symbolId === stop.symbolId)
            : (index * 2) % symbols.length;
          return (
            <Reel
              key={index}
              symbols={symbols}
              showing={showing}
              turning={index >= stopped}
              lit={won && !!stop?.matched}
            />
          );
        })}
      </div>
      <p className="outcome" role="status">
        {shown
          ? outcome(shown)
          : busy
            ? "Spinning…"
            : `A spin can lose up to ${chips(machine.odds?.maxLoss ?? 0)}.`}
      </p>
      {/* A disabled button would lose the keyboard's focus. */}
      <button className="primary big" aria-disabled={busy} aria-keyshortcuts="s" onClick={pull}>
        Spin for {chips(machine.price)} <kbd aria-hidden>S</kbd>
      </button>
      <p className="muted small session">
        {shown &&
          `This session: ${signed(shown.sessionNet)} in ${span(toMs(shown.sessionElapsed))}`}
      </p>
    </section>
  );
}
