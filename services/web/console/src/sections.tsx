// The console's sections: who may open each, and which screen a path leads to.

import type { IconName } from "@client/ui/icon";
import { Scope } from "@croupier/sdk/accounts";
import type { ReactNode } from "react";

import { Keys } from "./admin/keys";
import { Log } from "./admin/log";
import { Switches } from "./admin/switches";
import { Flows } from "./moderation/flows";
import { Reports } from "./moderation/reports";
import { Overview } from "./overview/overview";
import { HandReplay } from "./players/hands";
import { PlayerScreen } from "./players/player";
import { Search } from "./players/search";
import { isGame } from "./tables/games";
import { Tables } from "./tables/list";
import { TableScreen } from "./tables/table";
import { NewTournament } from "./tournaments/create";
import { Tournaments } from "./tournaments/list";
import { TournamentScreen } from "./tournaments/tournament";
import { PLAYER_SCOPES } from "./ui/links";

export interface Section {
  /** The first part of its paths. */
  path: string;
  title: string;
  icon: IconName;
  /** Any one of these opens it. */
  scopes: Scope[];
  /** The screen for the rest of a path. */
  screen: (parts: string[]) => ReactNode;
}

export const SECTIONS: Section[] = [
  {
    path: "overview",
    title: "Overview",
    icon: "report",
    scopes: [Scope.TABLES],
    screen: () => <Overview />,
  },
  {
    path: "players",
    title: "Players",
    icon: "user",
    scopes: PLAYER_SCOPES,
    screen: ([player, tab = "", handId]) => {
      if (!player) return <Search />;
      if (handId) return <HandReplay key={handId} player={player} handId={handId} />;
      return <PlayerScreen player={player} tab={tab} />;
    },
  },
  {
    path: "reports",
    title: "Reports",
    icon: "chat",
    scopes: [Scope.MODERATION],
    screen: ([list]) => <Reports resolved={list === "closed"} />,
  },
  {
    path: "flows",
    title: "Chip flows",
    icon: "friends",
    scopes: [Scope.MODERATION],
    screen: () => <Flows />,
  },
  {
    path: "tables",
    title: "Tables",
    icon: "play",
    scopes: [Scope.TABLES],
    screen: ([given, id]) => {
      const game = isGame(given) ? given : "poker";
      return id ? <TableScreen key={id} game={game} id={id} /> : <Tables game={game} />;
    },
  },
  {
    path: "tournaments",
    title: "Tournaments",
    icon: "leaderboard",
    scopes: [Scope.TABLES],
    screen: ([id]) => {
      if (id === "new") return <NewTournament />;
      return !id || id === "ended" ? <Tournaments ended={!!id} /> : <TournamentScreen id={id} />;
    },
  },
  {
    path: "switches",
    title: "Switches",
    icon: "limits",
    scopes: [Scope.TABLES, Scope.MODERATION, Scope.ADMIN],
    screen: () => <Switches />,
  },
  { path: "keys", title: "Keys", icon: "shield", scopes: [Scope.ADMIN], screen: () => <Keys /> },
  {
    path: "log",
    title: "Admin log",
    icon: "statement",
    scopes: [Scope.ADMIN],
    screen: ([player = ""]) => <Log player={player} />,
  },
];
