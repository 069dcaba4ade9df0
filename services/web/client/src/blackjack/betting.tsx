import type { LiveBlackjack } from "@croupier/sdk";
import { Phase } from "@croupier/sdk/blackjack";
import type { BlackjackRules } from "@croupier/sdk/tables";
import type { ReactNode } from "react";

import { casino } from "../casino";
import { chips, span } from "../format";
import { useKeys, useTicks } from "../hooks";
import { ChipPicker, chipValues } from "../house/chips";
import { t } from "../text";
import { useAction } from "../ui/action";
import { Button, useSettled } from "../ui/button";

const words = t.blackjack;

function Countdown({ table }: { table: LiveBlackjack }) {
  useTicks(250);
  const seconds = Math.ceil(casino.clock.until(table.round?.closeTime) / 1000);
  return <span role="timer">{words.closesIn(span(seconds * 1000))}</span>;
}

/** Chooses a bet, and places it once a round is open. `typed` outlasts each round. */
export function Betting(props: {
  table: LiveBlackjack;
  rules: BlackjackRules;
  typed: string;
  onType: (typed: string) => void;
  /** How the last round went. */
  lead: ReactNode;
}) {
  const { table, rules, typed, onType, lead } = props;
  const { round } = table;
  const isOpen = round?.phase === Phase.BETTING;
  const placed = isOpen ? Number(table.player?.bet ?? 0) : 0;
  const min = Number(rules.minBet);
  const max = Math.max(
    min,
    Math.min(Number(rules.maxBet), Number(table.seat?.stack ?? 0) + placed),
  );
  const amount = Math.min(max, Math.max(min, Math.round(Number(typed))));
  const meaning = isOpen ? round.roundId : "";
  const settled = useSettled(meaning);
  const [busy, run] = useAction();
  const canBet = isOpen && amount !== placed && !busy;
  const bet = () => {
    if (canBet && settled) run(() => table.bet(amount));
  };
  useKeys({ b: bet });
  return (
    <>
      <div className="row status">
        <p className="grow">
          {placed > 0 ? words.waitingForBets : (lead ?? (isOpen ? words.placeYourBet : words.soon))}{" "}
          {isOpen && round.closeTime && <Countdown table={table} />}
        </p>
      </div>
      <div className="sizing">
        <ChipPicker
          values={chipValues(rules.minBet, rules.maxBet)}
          value={amount}
          most={max}
          onChange={(value) => onType(String(value))}
        />
        <input
          type="number"
          inputMode="numeric"
          aria-label={t.play.betAmount}
          min={min}
          max={max}
          value={typed}
          onChange={(event) => onType(event.target.value)}
          onBlur={() => onType(String(amount))}
        />
      </div>
      <div className="moves">
        {placed > 0 && (
          <Button disabled={busy} onClick={() => run(() => table.bet(0))}>
            {words.takeBack}
          </Button>
        )}
        <Button
          className="primary"
          aria-keyshortcuts="b"
          meaning={meaning}
          disabled={!canBet}
          onClick={bet}
        >
          {(placed > 0 ? words.changeTo : t.play.bet)(chips(amount))} <kbd aria-hidden>B</kbd>
        </Button>
      </div>
    </>
  );
}
