// Where each spot lies on the cloth, in cells. `along` runs from the zeros to 36, and `across` from
// 1 to 3. The stylesheet decides which of them points down the screen.

import { type Spot, SpotKind } from "@croupier/sdk/roulette";

export const DOUBLE_ZERO = 37;

export type Axis = "along" | "across";
export type Span = [start: number, end: number];
export type Box = Record<Axis, Span>;

export interface Place extends Box {
  spot: Spot;
  /** Whether it lies on a line between cells, and so has no cell of its own. */
  onLine: boolean;
}

/** How far from a line a press still counts as on it. */
const REACH = { along: 0.19, across: 0.15 };
/** The depth of each of the two bands of outside bets. */
const BAND = 0.625;
const EVEN_MONEY = ["low", "even", "red", "black", "odd", "high"];

export const CLOTH: Box = { along: [-1, 13], across: [-2 * BAND, 3] };

export const middle = ([start, end]: Span) => (start + end) / 2;
const line = (axis: Axis, at: number): Span => [at - REACH[axis], at + REACH[axis]];
const part = (index: number, size: number, start = 0): Span => [
  start + index * size,
  start + (index + 1) * size,
];

/** The one cell that these share, or else the line between the two. */
function between(axis: Axis, cells: number[]): Span {
  const last = Math.max(...cells);
  return Math.min(...cells) === last ? part(last, 1) : line(axis, last);
}

/** A spot between cells leaves the ends of its line to the corners. */
function trim({ along, across }: Box): Box {
  const inner = (axis: Axis, [start, end]: Span): Span =>
    end - start < 1 ? [start, end] : [start + REACH[axis], end - REACH[axis]];
  return { along: inner("along", along), across: inner("across", across) };
}

function insideBox({ numbers }: Spot, twoZeros: boolean): Box {
  const [zero, doubleZero] = [numbers.includes(0), numbers.includes(DOUBLE_ZERO)];
  const plain = numbers.filter((number) => number % DOUBLE_ZERO !== 0);
  if (plain.length === 0) {
    const own = twoZeros ? part(Number(doubleZero), 1.5) : part(0, 3);
    return { along: part(-1, 1), across: zero && doubleZero ? line("across", 1.5) : own };
  }
  const rows = plain.map((number) => Math.floor((number - 1) / 3));
  const columns = plain.map((number) => (number - 1) % 3);
  const along = zero || doubleZero ? line("along", 0) : between("along", rows);
  if (new Set(columns).size === 3) return { along, across: line("across", 0) };
  // 2 touches both zeros, so three spots share its edge: with 0, with both, and with 00.
  if (twoZeros && (zero || doubleZero) && plain.join() === "2") {
    const third = zero && doubleZero ? 1 : zero ? 0 : 2;
    return { along, across: part(third, (1 - 2 * REACH.across) / 3, 1 + REACH.across) };
  }
  return { along, across: between("across", columns) };
}

function placeOf(spot: Spot, twoZeros: boolean): Place {
  const first = Math.min(...spot.numbers) - 1;
  const cell = (box: Box) => ({ ...box, spot, onLine: false });
  switch (spot.kind) {
    case SpotKind.DOZEN:
      return cell({ along: part(first / 12, 4), across: part(-1, BAND) });
    case SpotKind.COLUMN:
      return cell({ along: part(12, 1), across: part(first, 1) });
    case SpotKind.EVEN_MONEY:
      return cell({ along: part(EVEN_MONEY.indexOf(spot.spotId), 2), across: part(-2, BAND) });
    case SpotKind.STRAIGHT:
      return cell(insideBox(spot, twoZeros));
    default:
      return { ...trim(insideBox(spot, twoZeros)), spot, onLine: true };
  }
}

export function placesOf(spots: Spot[]): Place[] {
  const twoZeros = spots.some(({ numbers }) => numbers.includes(DOUBLE_ZERO));
  return spots.map((spot) => placeOf(spot, twoZeros));
}

/** The nearest place straight ahead of `from`, going up (1) or down (-1) an axis. */
export function nextPlace(places: Place[], from: Place, axis: Axis, sign: number) {
  const side = axis === "along" ? "across" : "along";
  const lane = middle(from[side]);
  const offset = (place: Place, on: Axis) => middle(place[on]) - middle(from[on]);
  const distance = (place: Place) => Math.hypot(offset(place, axis), offset(place, side));
  const inLane = ({ [side]: span }: Box) => span[0] <= lane && lane <= span[1];
  return places
    .filter((place) => inLane(place) && sign * offset(place, axis) > 0.01)
    .sort((one, other) => distance(one) - distance(other))
    .at(0);
}
