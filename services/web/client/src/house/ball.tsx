import { Color, type Pocket } from "@croupier/sdk/roulette";

import { classes } from "../format";
import { pocketName } from "./rules";

/** Where the ball landed in a past round. */
export function Ball({ pocket }: { pocket: Pocket }) {
  const { color, label } = pocket;
  return (
    <span
      className={classes(
        "landed",
        color === Color.RED && "on-red",
        color === Color.GREEN && "on-zero",
      )}
      role="img"
      aria-label={pocketName(pocket)}
    >
      {label}
    </span>
  );
}
