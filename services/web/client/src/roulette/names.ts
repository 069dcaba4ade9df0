// What the spots are called, and how they look.

import { Color, type Pocket, type Spot, SpotKind } from "@croupier/sdk/roulette";

import { basisPoints, chips } from "../format";
import { t } from "../text";
import { wordFor } from "../text/language";
import { DOUBLE_ZERO } from "./geometry";

const words = t.roulette;
const OUTSIDE_NAMES = new Map(Object.entries(t.house.spots));

export function colorClass({ color }: Pick<Pocket, "color">): string {
  return color === Color.RED ? "on-red" : color === Color.BLACK ? "on-black" : "on-green";
}

export function kindName(kind: SpotKind): string {
  return wordFor(words.kinds, kind) ?? words.bet;
}

/** The numbers of an inside bet in the order of the cloth, such as "0, 00, 2". */
function numbersOf({ numbers }: Spot): string {
  return numbers
    .toSorted((one, other) => (one % DOUBLE_ZERO) - (other % DOUBLE_ZERO))
    .map((number) => (number === DOUBLE_ZERO ? "00" : number))
    .join(", ");
}

/** Such as "Split 17, 20" or "Red". */
export function spotName(spot: Spot): string {
  return OUTSIDE_NAMES.get(spot.spotId) ?? `${kindName(spot.kind)} ${numbersOf(spot)}`;
}

/** What the cloth says in a spot's cell. */
export function printed(spot: Spot): string {
  if (spot.kind === SpotKind.COLUMN) return `${spot.pays}:1`;
  const { numbers } = spot;
  const [first, last] = [Math.min(...numbers), Math.max(...numbers)];
  if (first < last && last - first < numbers.length) return `${first}–${last}`;
  return OUTSIDE_NAMES.get(spot.spotId) ?? numbersOf(spot);
}

export function edgeOf({ houseEdge }: Spot): string {
  return basisPoints(houseEdge * 10_000);
}

/** Its payout, its limits and the house's edge. */
export function termsOf(spot: Spot): string {
  return words.terms(chips(spot.pays), chips(spot.minBet), chips(spot.maxBet), edgeOf(spot));
}
