import type { LiveBlackjack } from "@croupier/sdk";
import { Action, type Round, type Turn } from "@croupier/sdk/blackjack";

import { chips, classes } from "../format";
import { useKeys, useQuery, useStore } from "../hooks";
import { remembered } from "../stores";
import { t } from "../text";
import { useAction } from "../ui/action";
import { Button, useSettled } from "../ui/button";
import { explain } from "../ui/explain";
import { IconButton } from "../ui/icon";
import { actionName, worth } from "./advice";
import { totalOf } from "./hand";

const words = t.blackjack;

const KEYS = new Map([
  [Action.HIT, "h"],
  [Action.STAND, "s"],
  [Action.DOUBLE, "d"],
  [Action.SPLIT, "p"],
  [Action.SURRENDER, "r"],
  [Action.INSURE, "i"],
  [Action.DECLINE_INSURANCE, "n"],
]);

/** Empty unless the player wants a hint at every turn. */
const hinting = remembered("croupier.hints");

/** The choices of one turn. Give it a key for each turn, so that each turn's buttons are new. */
export function MyTurn({ table, round, turn }: { table: LiveBlackjack; round: Round; turn: Turn }) {
  const settled = useSettled();
  const [busy, run] = useAction();
  const rules = table.get()?.settings?.blackjack;
  const wanted = useStore(hinting) !== "" && !!rules?.allowHints;
  const hint = useQuery(async () => (wanted ? table.hint() : []), Number(wanted));
  const values = wanted ? (hint.data ?? []) : [];
  const toggleHints = () => hinting.set(wanted ? "" : "on");

  const can = (action: Action) => turn.legalActions.includes(action);
  const act = (action: Action) => () => {
    if (settled && !busy && can(action)) run(() => table.act(action));
  };
  useKeys({
    ...Object.fromEntries([...KEYS].map(([action, key]) => [key, can(action) && act(action)])),
    "?": rules?.allowHints && toggleHints,
  });

  // Every choice keeps its place, and none is styled as the one to take unless a hint says so.
  const choice = (action: Action, text = actionName(action)) => {
    const value = values.find((each) => each.action === action);
    return (
      <Button
        className={classes("choice", value && value === values[0] && "primary")}
        aria-keyshortcuts={KEYS.get(action)}
        disabled={busy || !can(action)}
        onClick={act(action)}
      >
        {text}{" "}
        {value ? (
          <small>{worth(value)}</small>
        ) : (
          <kbd aria-hidden>{KEYS.get(action)?.toUpperCase()}</kbd>
        )}
      </Button>
    );
  };
  const hand = table.player?.hands[turn.hand];
  const isInsurance = can(Action.DECLINE_INSURANCE);
  const situation = isInsurance
    ? words.insuranceOffer
    : hand && words.situation(totalOf(hand, false), round.dealer?.total ?? 0);
  const status = () => {
    if (wanted && hint.error) return explain(hint.error);
    if (values[0]) return words.best(actionName(values[0].action));
    return (
      <>
        <strong>{t.play.yourTurn}.</strong> {situation}
      </>
    );
  };
  return (
    <>
      <div className="row status">
        <p className="grow" role="status">
          {status()}
        </p>
        {rules?.allowHints && (
          <IconButton
            icon="hint"
            label={words.hints}
            className={wanted ? "accent" : ""}
            aria-pressed={wanted}
            aria-keyshortcuts="?"
            onClick={toggleHints}
          />
        )}
      </div>
      {/* Insurance keeps clear of Hit and Stand, so that a hasty tap cannot buy it. */}
      <div className="moves lesser">
        {isInsurance ? (
          choice(Action.INSURE, words.insureFor(chips(turn.insuranceCost)))
        ) : (
          <>
            {choice(Action.DOUBLE)}
            {(rules?.maxHands ?? 0) > 1 && choice(Action.SPLIT)}
            {rules?.surrender && choice(Action.SURRENDER)}
          </>
        )}
      </div>
      <div className="moves main">
        {isInsurance ? (
          choice(Action.DECLINE_INSURANCE)
        ) : (
          <>
            {choice(Action.HIT)}
            {choice(Action.STAND)}
          </>
        )}
      </div>
    </>
  );
}
