// Everything that the page says, in the player's language. Each part has its own file.

import { account } from "./account";
import { advice } from "./advice";
import { arcade } from "./arcade";
import { blackjack } from "./blackjack";
import { bonuses } from "./bonuses";
import { cards } from "./cards";
import { common } from "./common";
import { friends } from "./friends";
import { house } from "./house";
import { limits } from "./limits";
import { menu } from "./menu";
import { people } from "./people";
import { play } from "./play";
import { poker } from "./poker";
import { profile } from "./profile";
import { refusals } from "./refusals";
import { leaderboard, report, statement } from "./results";
import { roulette } from "./roulette";
import { slots } from "./slots";
import { tournaments } from "./tournaments";

export const t = {
  account,
  advice,
  arcade,
  blackjack,
  bonuses,
  cards,
  common,
  friends,
  house,
  leaderboard,
  limits,
  menu,
  people,
  play,
  poker,
  profile,
  refusals,
  report,
  roulette,
  slots,
  statement,
  tournaments,
};
