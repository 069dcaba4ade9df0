// Poker has one admin service, and blackjack and roulette another with the same calls.

import { edgeOf, limitsOf } from "@client/house/rules";
import { rakeRate, stakes } from "@client/poker/stakes";
import { Game as HouseGame } from "@croupier/sdk/house";
import type { Settings } from "@croupier/sdk/tables";

import { api } from "../api";

export const GAMES = ["poker", "blackjack", "roulette"] as const;
export type Game = (typeof GAMES)[number];

export const HOUSE_GAMES = { blackjack: HouseGame.BLACKJACK, roulette: HouseGame.ROULETTE };

export function isGame(name: string | undefined): name is Game {
  return GAMES.some((game) => game === name);
}

/** The calls for one game's tables. */
export function tablesOf(name: Game) {
  const service = name === "poker" ? api.tables : api.house;
  const page = (pageSize: number, pageToken: string) => ({
    pageSize,
    pageToken,
    ...(name !== "poker" && { game: HOUSE_GAMES[name] }),
  });
  return {
    service,
    list: async (pageToken: string) => await service.listAllTables(page(50, pageToken)),
    check: async (pageToken: string) => await service.checkTables(page(1000, pageToken)),
  };
}

/** Such as "1/2 no-limit · 5% rake". */
export function termsOf(settings: Settings | undefined): string {
  if (!settings) return "";
  const isPoker = !settings.blackjack && !settings.roulette;
  const terms = isPoker
    ? [stakes(settings), rakeRate(settings.rake)]
    : [limitsOf(settings), edgeOf(settings)];
  return terms.filter(Boolean).join(" · ");
}
