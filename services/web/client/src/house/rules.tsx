// A table's rules and its house edge, in words.

import { type Pocket } from "@croupier/sdk/roulette";
import { type BlackjackRules, Payout, type Settings, Wheel } from "@croupier/sdk/tables";

import { basisPoints, chips } from "../format";
import { t } from "../text";
import { wordFor } from "../text/language";

const words = t.house;

/** In hundredths of a percent. */
function edge({ blackjack, roulette }: Settings): number {
  return ((blackjack ?? roulette)?.houseEdgeMillionths ?? 0) / 100;
}

/** Such as "House edge 0.33%". */
export function edgeOf(settings: Settings): string {
  return words.edge(basisPoints(edge(settings)).replace("-", "−"));
}

/** What the edge comes to in chips. */
export function Edge({ settings }: { settings: Settings }) {
  const cost = edge(settings) / 100;
  const meaning = settings.roulette
    ? words.rouletteCosts(chips(cost))
    : cost < 0
      ? words.blackjackGains(chips(-cost))
      : words.blackjackCosts(chips(cost));
  return (
    <p className="small">
      <b className="edge">{edgeOf(settings)}.</b> {meaning}
    </p>
  );
}

export function limitsOf({ blackjack, roulette }: Settings): string {
  if (blackjack) return words.bets(chips(blackjack.minBet), chips(blackjack.maxBet));
  return roulette ? words.straightBets(chips(roulette.minBet), chips(roulette.maxStraightBet)) : "";
}

export function paysOf({ blackjackPays }: BlackjackRules): string {
  return blackjackPays === Payout.SIX_TO_FIVE ? words.pays(6, 5) : words.pays(3, 2);
}

export function dealerRule({ dealerHitsSoft17 }: BlackjackRules): string {
  return dealerHitsSoft17 ? words.hitsSoft17 : words.standsOn17;
}

function blackjackRules(rules: BlackjackRules): (string | false | undefined)[] {
  const splits = rules.maxHands > 1;
  return [
    paysOf(rules),
    words.decks(rules.decks),
    dealerRule(rules),
    rules.dealerPeeks ? words.peeks : words.noPeek,
    wordFor(words.doubling, rules.doubling),
    splits && (rules.doubleAfterSplit ? words.doubleAfterSplit : words.noDoubleAfterSplit),
    splits ? words.splits(rules.maxHands) : words.noSplits,
    splits && (rules.hitSplitAces ? words.hitSplitAces : words.oneCardOnAces),
    rules.maxHands > 2 && rules.resplitAces && words.resplitAces,
    rules.surrender ? words.surrender : words.noSurrender,
  ];
}

/** Every rule that bears on the odds. */
export function RuleList({ settings: { blackjack, roulette } }: { settings: Settings }) {
  const all = blackjack
    ? blackjackRules(blackjack)
    : [
        roulette && wordFor(words.wheels, roulette.wheel),
        roulette?.wheel === Wheel.LA_PARTAGE && words.partage,
        roulette?.wheel === Wheel.DOUBLE_ZERO && words.firstFive,
      ];
  return <p className="muted small">{all.filter(Boolean).join(" · ")}</p>;
}

/** Such as "17 black". */
export function pocketName({ label, color }: Pocket): string {
  return [label, wordFor(words.colors, color)].filter(Boolean).join(" ");
}
