import { CroupierError, hasReason, toMs } from "@croupier/sdk";
import type { Machine, SpinResult, Symbol } from "@croupier/sdk/slots";
import { useEffect, useState } from "react";

import { casino } from "../casino";
import { chips, classes, signed, span } from "../format";
import { useKeys } from "../hooks";
import { play } from "../sound";
import { t } from "../text";
import { useAction } from "../ui/action";
import { Button } from "../ui/button";
import { suspense } from "../ui/header";
import { learnOutcome } from "./lost-reply";
import { SymbolArt } from "./symbols";

const words = t.slots;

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
  const sum = net > 0 ? words.win(chips(net)) : net < 0 ? words.lose(chips(-net)) : words.even;
  return line ? `${words.nameOf(line)}. ${sum}` : sum;
}

export function Cabinet(props: {
  machine: Machine;
  /** Hears that a spin is over, whether or not it was played. */
  onDone: () => void;
  onChanged: () => void;
}) {
  const { machine, onDone, onChanged } = props;
  const { reels, symbols } = machine;
  const [{ result, stopped }, setReels] = useState<{ result?: SpinResult; stopped: number }>({
    stopped: reels.length,
  });
  const [notice, setNotice] = useState("");
  const [busy, run] = useAction();
  useEffect(() => () => suspense.set(false), []);

  const afterFailure = async (error: unknown) => {
    if (!CroupierError.from(error).transient) throw error;
    setNotice(words.unanswered);
    const spun = await learnOutcome().finally(() => setNotice(""));
    if (!spun) setNotice(words.notPlayed);
    return spun;
  };
  const spin = async () => {
    const started = performance.now();
    suspense.set(true);
    setReels({ stopped: 0 });
    setNotice("");
    try {
      const spun = await casino.slots.spin(machine).catch(afterFailure);
      const result = spun?.result;
      const stops = (result?.reels ?? []).map((reel) => toMs(reel.stopAfter));
      for (const [index, stopAfter] of stops.entries()) {
        const wait = Math.max(LEAST_GAP_MS, started + stopAfter - performance.now());
        await new Promise((resolve) => setTimeout(resolve, wait));
        setReels({ result, stopped: index + 1 });
        play("tick");
      }
      // A line that pays back less than the price is a loss, and sounds like any other.
      if (result && result.net > 0) play("win");
    } catch (error) {
      if (hasReason(error, "MACHINE_CHANGED")) onChanged();
      throw error;
    } finally {
      setReels(({ result }) => ({ result, stopped: reels.length }));
      suspense.set(false);
      onDone();
    }
  };
  const pull = () => {
    if (!busy) run(spin);
  };
  useKeys({ s: pull });

  const shown = stopped === reels.length ? result : undefined;
  const atRisk = words.atRisk(chips(machine.odds?.maxLoss ?? 0));
  const won = shown !== undefined && shown.net > 0;
  return (
    <section className={classes("cabinet", won && "won")} aria-label={words.cabinet}>
      <h2>{words.nameOf(machine)}</h2>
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
        {shown ? outcome(shown) : notice || (busy ? words.spinning : atRisk)}
      </p>
      <Button className="primary big" disabled={busy} aria-keyshortcuts="s" onClick={pull}>
        {words.spin(chips(machine.price))} <kbd aria-hidden>S</kbd>
      </Button>
      <p className="muted small session">
        {shown && words.session(signed(shown.sessionNet), span(toMs(shown.sessionElapsed)))}
      </p>
    </section>
  );
}
