import type { LiveTable } from "@croupier/sdk";
import { ActionKind, type GetHintResponse, type Hand, type Turn } from "@croupier/sdk/tables";
import { useState } from "react";

import { chips } from "../format";
import { useKeys } from "../hooks";
import { t } from "../text";
import { useAction } from "../ui/action";
import { Button, useSettled } from "../ui/button";
import { IconButton } from "../ui/icon";
import { Hint } from "./advice";

const FRACTIONS = [
  [1 / 3, "⅓"],
  [1 / 2, "½"],
  [3 / 4, "¾"],
  [1, t.play.pot],
  [Infinity, t.play.max],
] as const;

/** The moves of one turn. Give it the turn's id as its key, so that each turn's buttons are new. */
export function MyTurn(props: { table: LiveTable; hand: Hand; turn: Turn; holding?: string }) {
  const { table, hand, turn, holding } = props;
  const settled = useSettled();
  const [min, max] = [Number(turn.minAmount), Number(turn.maxAmount)];
  const clamp = (amount: number) => Math.min(max, Math.max(min, Math.round(amount)));
  const [typed, setTyped] = useState(String(min));
  const [hint, setHint] = useState<GetHintResponse>();
  const [busy, run] = useAction();
  const [asking, ask] = useAction();
  const amount = clamp(Number(typed));
  const can = (kind: ActionKind) => turn.legalActions.includes(kind);
  const raise = [ActionKind.BET, ActionKind.RAISE].find(can);
  const own = hand.players.find(({ seat }) => seat === turn.seat);
  const stack = table.seat?.stack ?? 0n;
  // A pot-sized raise calls first, and then adds what the pot has become.
  const sized = (fraction: number) =>
    clamp(
      Number((own?.bet ?? 0n) + turn.callAmount) +
        fraction * Number(hand.totalPot + turn.callAmount),
    );

  const act = (kind: ActionKind) => () => {
    if (settled && !busy) run(() => table.act(kind, amount));
  };
  const fold = can(ActionKind.FOLD) && !can(ActionKind.CHECK) && act(ActionKind.FOLD);
  const call = act(can(ActionKind.CHECK) ? ActionKind.CHECK : ActionKind.CALL);
  const getHint = () =>
    ask(async () => {
      const given = await table.hint();
      setHint(given);
      if (given.amount > 0) setTyped(String(given.amount));
    });
  const raiseText = () => {
    if (raise === undefined) return t.play.raise;
    if (amount === Number(stack + (own?.bet ?? 0n))) return `${t.play.allIn} ${chips(amount)}`;
    return (raise === ActionKind.BET ? t.play.bet : t.play.raiseTo)(chips(amount));
  };
  const hints = table.get()?.settings?.allowHints;
  useKeys({
    f: fold,
    c: call,
    r: raise !== undefined && act(raise),
    h: hints && getHint,
  });

  return (
    <>
      <div className="row status">
        <div className="grow" role="status">
          {hint ? (
            <Hint hint={hint} toCall={turn.callAmount} />
          ) : (
            <p>
              <strong>{t.play.yourTurn}.</strong> {holding}
            </p>
          )}
        </div>
        {hints && (
          <IconButton
            icon="hint"
            label={t.play.hint}
            aria-keyshortcuts="h"
            disabled={asking}
            onClick={getHint}
          />
        )}
      </div>
      <div className="sizing">
        {raise !== undefined && min < max && (
          <>
            <div className="fractions" role="group" aria-label={t.play.shareOfPot}>
              {FRACTIONS.map(([fraction, text]) => (
                <button
                  key={text}
                  aria-pressed={sized(fraction) === amount && amount > min}
                  onClick={() => setTyped(String(sized(fraction)))}
                >
                  {text}
                </button>
              ))}
            </div>
            <input
              type="range"
              aria-label={t.play.betSize}
              min={min}
              max={max}
              value={amount}
              onChange={(event) => setTyped(event.target.value)}
            />
            <input
              type="number"
              inputMode="numeric"
              aria-label={t.play.betAmount}
              min={min}
              max={max}
              value={typed}
              onChange={(event) => setTyped(event.target.value)}
              onBlur={() => setTyped(String(amount))}
            />
          </>
        )}
      </div>
      <div className="moves">
        <Button
          className="fold"
          aria-keyshortcuts="f"
          disabled={busy || !fold}
          onClick={fold || undefined}
        >
          {t.play.fold} <kbd aria-hidden>F</kbd>
        </Button>
        <Button className="call" aria-keyshortcuts="c" disabled={busy} onClick={call}>
          {can(ActionKind.CHECK)
            ? t.play.check
            : t.play.call(chips(turn.callAmount), turn.callAmount === stack)}{" "}
          <kbd aria-hidden>C</kbd>
        </Button>
        <Button
          className="primary"
          aria-keyshortcuts="r"
          disabled={busy || raise === undefined}
          onClick={raise === undefined ? undefined : act(raise)}
        >
          {raiseText()} <kbd aria-hidden>R</kbd>
        </Button>
      </div>
    </>
  );
}
