import type { LiveTable } from "@croupier/sdk";
import {
  ActionKind,
  type GetHintResponse,
  type Hand,
  SeatStatus,
  type Table,
  type Turn,
} from "@croupier/sdk/tables";
import { useState } from "react";

import { chips, percent } from "../format";
import { useKeys } from "../hooks";
import { IconButton } from "../ui/icon";
import { useAction } from "../ui/toasts";

const FRACTIONS = [
  [1 / 3, "⅓"],
  [1 / 2, "½"],
  [3 / 4, "¾"],
  [1, "Pot"],
  [Infinity, "Max"],
] as const;

function highestBet(hand: Hand): bigint {
  return hand.players.reduce((most, { bet }) => (bet > most ? bet : most), 0n);
}

function advice({ kind, amount, equity, potOdds }: GetHintResponse): string {
  const move = ActionKind[kind].toLowerCase() + (kind === ActionKind.RAISE ? " to" : "");
  return [
    `The expert would ${move}${kind === ActionKind.BET || kind === ActionKind.RAISE ? ` ${chips(amount)}` : ""}.`,
    equity !== undefined && `Equity ${percent(equity)}.`,
    potOdds > 0 && `A call needs ${percent(potOdds)}.`,
  ]
    .filter(Boolean)
    .join(" ");
}

interface Props {
  table: LiveTable;
  state: Table;
}

function MyTurn({
  table,
  state,
  hand,
  turn,
  holding,
}: Props & { hand: Hand; turn: Turn; holding?: string }) {
  const [min, max] = [Number(turn.minAmount), Number(turn.maxAmount)];
  const clamp = (amount: number) => Math.min(max, Math.max(min, Math.round(amount)));
  const [typed, setTyped] = useState(String(min));
  const [hint, setHint] = useState("");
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
    if (!busy) run(() => table.act(kind, amount));
  };
  const fold = can(ActionKind.FOLD) && !can(ActionKind.CHECK) && act(ActionKind.FOLD);
  const call = act(can(ActionKind.CHECK) ? ActionKind.CHECK : ActionKind.CALL);
  const getHint = () =>
    ask(async () => {
      const given = await table.hint();
      setHint(advice(given));
      if (given.amount > 0) setTyped(String(given.amount));
    });
  const hints = state.settings?.allowHints;
  useKeys({
    f: fold,
    c: call,
    r: raise !== undefined && act(raise),
    h: hints && getHint,
  });

  return (
    <>
      <div className="row status">
        <p className="grow" role="status">
          {hint || (
            <>
              <strong>Your turn.</strong> {holding}
            </>
          )}
        </p>
        {hints && (
          <IconButton
            icon="hint"
            label="Hint"
            aria-keyshortcuts="h"
            disabled={asking}
            onClick={getHint}
          />
        )}
      </div>
      <div className="sizing">
        {raise !== undefined && min < max && (
          <>
            <div className="fractions" role="group" aria-label="Share of the pot">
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
              aria-label="Bet size"
              min={min}
              max={max}
              value={amount}
              onChange={(event) => setTyped(event.target.value)}
            />
            <input
              type="number"
              inputMode="numeric"
              aria-label="Bet amount"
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
        <button
          className="fold"
          aria-keyshortcuts="f"
          disabled={busy || !fold}
          onClick={fold || undefined}
        >
          Fold <kbd aria-hidden>F</kbd>
        </button>
        <button className="call" aria-keyshortcuts="c" disabled={busy} onClick={call}>
          {can(ActionKind.CHECK)
            ? "Check"
            : `Call ${chips(turn.callAmount)}${turn.callAmount === stack ? ", all-in" : ""}`}{" "}
          <kbd aria-hidden>C</kbd>
        </button>
        <button
          className="primary"
          aria-keyshortcuts="r"
          disabled={busy || raise === undefined}
          onClick={raise === undefined ? undefined : act(raise)}
        >
          {raise === undefined
            ? "Raise"
            : `${amount === Number(stack + (own?.bet ?? 0n)) ? "All-in" : raise === ActionKind.BET ? "Bet" : "Raise to"} ${chips(amount)}`}{" "}
          <kbd aria-hidden>R</kbd>
        </button>
      </div>
    </>
  );
}

/** Choices made before the turn comes. */
function InAdvance({ table, state, toCall }: Props & { toCall: bigint }) {
  const [busy, run] = useAction();
  const chosen = state.choices?.advanceAction?.kind;
  const everything = table.seat?.stack ?? 0n;
  const options = [
    [toCall > 0 ? "Fold" : "Check or fold", { case: "checkOrFold", value: true }],
    ...(toCall < everything
      ? [
          [
            toCall > 0 ? `Call ${chips(toCall)}` : "Check",
            { case: "callUpTo", value: toCall },
          ] as const,
        ]
      : []),
    ["Call any", { case: "callUpTo", value: everything }],
  ] as const;
  return (
    <div className="advance" role="group" aria-label="Act in advance">
      {options.map(([text, kind]) => {
        const on = chosen?.case === kind.case && chosen.value === kind.value;
        return (
          <button
            key={text}
            role="checkbox"
            aria-checked={on}
            disabled={busy}
            onClick={() => run(() => table.actInAdvance(on ? undefined : kind))}
          >
            {text}
          </button>
        );
      })}
    </div>
  );
}

/** The bar under the table: whatever the player can do now. */
export function Actions({ table, state, onSit }: Props & { onSit: () => void }) {
  const [busy, run] = useAction();
  const { seat, turn } = table;
  const { hand } = state;
  const own = hand?.players.find(({ playerId }) => playerId === seat?.playerId);
  const holding = own?.bestHand && `${own.bestHand.description}.`;
  if (hand && turn) return <MyTurn key={turn.turnId} {...{ table, state, hand, turn, holding }} />;

  const offer = (text: string, call: () => Promise<unknown>) => (
    <button className="primary" disabled={busy} onClick={() => run(call)}>
      {text}
    </button>
  );
  const say = (text: string, control?: React.ReactNode) => (
    <>
      <div className="row status">
        <p className="grow">{text}</p>
      </div>
      {/* Advance choices keep clear of where the moves appear, so that a late tap cannot bet. */}
      {control && <div className="offer">{control}</div>}
    </>
  );
  if (!seat)
    return say(
      "You are watching.",
      <button className="primary" onClick={onSit}>
        Take a seat
      </button>,
    );
  if (hand && own && !hand.ended && !own.folded) {
    const waiting = state.seats.find((each) => each.seat === hand.turn?.seat);
    const text = `${holding ?? ""} ${waiting ? `Waiting for ${waiting.name}.` : ""}`;
    return say(
      text,
      !own.allIn && waiting && (
        <InAdvance {...{ table, state }} toCall={highestBet(hand) - own.bet} />
      ),
    );
  }
  if (seat.leaving) return say("You leave when this hand ends.");
  if (seat.status === SeatStatus.BUSTED)
    return say(
      "You are out of chips.",
      <button className="primary" onClick={onSit}>
        Buy in again
      </button>,
    );
  if (seat.status === SeatStatus.SITTING_OUT || seat.status === SeatStatus.TIMED_OUT) {
    return say(
      "You are sitting out.",
      offer("I’m back", () => table.sitIn()),
    );
  }
  if (hand?.ended && own && !own.shown) {
    return say(
      "The hand is over.",
      <button disabled={busy} onClick={() => run(() => table.showCards())}>
        Show my cards
      </button>,
    );
  }
  return say(
    hand?.ended ? "The hand is over." : own ? "You folded." : "You will be dealt in shortly.",
  );
}
