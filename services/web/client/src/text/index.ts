// Everything that the page says, in the player's language. Each part has its own file.

import { account } from "./account";
import { arcade } from "./arcade";
import { cards } from "./cards";
import { common } from "./common";
import { limits } from "./limits";
import { menu } from "./menu";
import { people } from "./people";
import { play } from "./play";
import { poker } from "./poker";
import { refusals } from "./refusals";
import { leaderboard, report, statement } from "./results";
import { slots } from "./slots";

export const t = {
  account,
  arcade,
  cards,
  common,
  leaderboard,
  limits,
  menu,
  people,
  play,
  poker,
  refusals,
  report,
  slots,
  statement,
};
