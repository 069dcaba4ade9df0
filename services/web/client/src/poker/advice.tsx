// The master bot's play in one spot, for a hint and for the review of a hand.

import { ActionKind, type AdvisedAction, type GetHintResponse } from "@croupier/sdk/tables";

import { chips, percent } from "../format";
import { t } from "../text";
import { wordFor } from "../text/language";

/** Such as "Raise to 30". `toCall` is what a call costs, if that is known. */
export function moveName(move: { kind: ActionKind; amount: bigint }, toCall?: bigint): string {
  const names: Partial<Record<ActionKind, string>> = {
    [ActionKind.FOLD]: t.play.fold,
    [ActionKind.CHECK]: t.play.check,
    [ActionKind.CALL]: t.play.call(toCall ? chips(toCall) : "").trim(),
    [ActionKind.BET]: t.play.bet(chips(move.amount)),
  };
  return names[move.kind] ?? t.play.raiseTo(chips(move.amount));
}

/** Each action, how often the master takes it, and why. */
export function Advice({ advice, toCall }: { advice: AdvisedAction[]; toCall?: bigint }) {
  return (
    <ul className="advice" aria-label={t.advice.masterWould}>
      {advice.map((action, index) => (
        <li key={index}>
          <b className="share">{percent(action.frequency)}</b>{" "}
          <span>
            <b>{moveName(action, toCall)}</b> {wordFor(t.advice.reasons, action.reason)}
          </span>
        </li>
      ))}
    </ul>
  );
}

export function Hint({ hint, toCall }: { hint: GetHintResponse; toCall: bigint }) {
  const { advice, equity, potOdds } = hint;
  // In the middle of an upgrade, an older server gives one action and no `advice`.
  const alone = advice.length === 0;
  return (
    <div className="counsel" role="group" aria-label={t.play.hint} tabIndex={0}>
      <p>
        <strong>{alone ? moveName(hint, toCall) : t.advice.masterWould}.</strong>{" "}
        {equity !== undefined && t.play.equity(percent(equity))}{" "}
        {potOdds > 0 && t.play.potOdds(percent(potOdds))}
      </p>
      {!alone && <Advice {...{ advice, toCall }} />}
    </div>
  );
}
