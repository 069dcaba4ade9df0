// Everything that the page says, in the player's language. Each part has its own file.

import { common } from "./common";
import { refusals } from "./refusals";

export const t = {
  common,
  refusals,
};
