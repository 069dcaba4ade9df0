// Where things lie on the felt, in per cent: x and y on a wide screen, then on a tall one.

import type { CSSProperties } from "react";

export type Point = readonly [wideX: number, wideY: number, tallX: number, tallY: number];

export interface Place {
  seat: Point;
  bet: Point;
  button: Point;
}

export const POT: Point = [50, 35, 50, 37];
export const BOARD: Point = [50, 48.5, 50, 47.5];

const BOTTOM: Place = { seat: [50, 91, 50, 93], bet: [50, 66, 50, 68], button: [58.5, 76, 66, 75] };
const CORNER: Place = { seat: [25, 87, 13, 89], bet: [32, 69, 26, 72], button: [32.5, 77, 28, 81] };
const LOW: Place = { seat: [8.5, 66, 12, 63], bet: [22, 59, 33, 63], button: [18.5, 67, 28, 68.5] };
const HIGH: Place = {
  seat: [9.5, 33, 12, 32.5],
  bet: [23, 39, 32, 30],
  button: [19.5, 30, 27.5, 37],
};
const FAR: Place = { seat: [33, 16, 31, 15], bet: [36, 27, 40, 23], button: [26, 24, 47, 16] };
const TOP: Place = { seat: [50, 16, 50, 15], bet: [50, 27, 50, 28.5], button: [58.5, 24, 65, 20] };

/** The left side of a table of each size, clockwise from the viewer. The right mirrors it. */
const LEFT: Place[][] = [[], [HIGH], [LOW, FAR], [LOW, HIGH, FAR], [CORNER, LOW, HIGH, FAR]];
const LEFT_WITH_TOP: Place[][] = [[], [HIGH], [LOW, HIGH], [CORNER, LOW, HIGH]];

function mirrored({ seat, bet, button }: Place): Place {
  const flip = ([x, y, tallX, tallY]: Point): Point => [100 - x, y, 100 - tallX, tallY];
  return { seat: flip(seat), bet: flip(bet), button: flip(button) };
}

/** Gives each seat its place, with `ownSeat` at the bottom. */
export function places(seatCount: number, ownSeat: number): (seat: number) => Place {
  const even = seatCount % 2 === 0;
  const left = (even ? LEFT_WITH_TOP : LEFT)[Math.floor((seatCount - 1) / 2)] ?? [];
  const all = [BOTTOM, ...left, ...(even ? [TOP] : []), ...left.map(mirrored).reverse()];
  return (seat) => all[(seat - ownSeat + seatCount) % seatCount] ?? BOTTOM;
}

/** The style of something that lies at `point`, and arrives there from `origin`. */
export function at(point: Point, origin: Point = point): CSSProperties {
  const names = ["wx", "wy", "tx", "ty"];
  return Object.fromEntries(
    names.flatMap((name, i) => [
      [`--${name}`, point[i]],
      [`--from-${name}`, origin[i]],
    ]),
  );
}
