// Sums of the bets on a round.

import { type Bet, type Bettor, type Spot, SpotKind } from "@croupier/sdk/roulette";
import { Wheel } from "@croupier/sdk/tables";

import { chips } from "../format";
import { t } from "../text";

/** What lies on one spot. */
export interface Pile {
  mine: bigint;
  others: bigint;
}

export const NO_CHIPS: Pile = { mine: 0n, others: 0n };

/** By spot id. Everyone else's chips make one pile, however many players there are. */
export function pilesOf(bettors: Bettor[], viewerId: string): Map<string, Pile> {
  const piles = new Map<string, Pile>();
  for (const { playerId, bets } of bettors) {
    for (const { spotId, amount } of bets) {
      const pile = piles.get(spotId) ?? { ...NO_CHIPS };
      pile[playerId === viewerId ? "mine" : "others"] += amount;
      piles.set(spotId, pile);
    }
  }
  return piles;
}

export function describe({ mine, others }: Pile): string {
  const parts = [
    mine > 0 && t.roulette.mine(chips(mine)),
    others > 0 && t.roulette.others(chips(others)),
  ];
  return parts.filter(Boolean).join(" ");
}

export function totalOf(bets: Bet[]): bigint {
  return bets.reduce((sum, { amount }) => sum + amount, 0n);
}

/** What these bets lose on average. */
export function expectedLoss(bets: Bet[], spots: Spot[], wheel: Wheel): number {
  return bets.reduce((sum, { spotId, amount }) => {
    const spot = spots.find((each) => each.spotId === spotId);
    // La partage keeps an odd chip, so an odd bet costs as much as the next even one.
    const halved = wheel === Wheel.LA_PARTAGE && spot?.kind === SpotKind.EVEN_MONEY;
    return sum + Number(halved ? amount + (amount % 2n) : amount) * (spot?.houseEdge ?? 0);
  }, 0);
}
