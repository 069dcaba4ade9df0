import { join } from "node:path";

import type { LiveBlackjack } from "@croupier/sdk";
import { Phase } from "@croupier/sdk/blackjack";

import { test as base } from "./fixtures";
import { Server } from "./server";

export const BLACKJACK = "blackjack-brisk";
export const ROULETTE = "roulette-brisk";
export const HOUSE_TABLES = ["--house-tables-file", join(import.meta.dirname, "house-tables.toml")];

/** Its server has the tables of house-tables.toml. */
export const test = base.extend({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads the pattern.
  server: async ({}, use) => {
    const server = new Server();
    await use(await server.start(...HOUSE_TABLES));
    await server.remove();
  },
});

/** Bets as soon as a round is open, and gives its id. */
export async function betWhenOpen(table: LiveBlackjack, amount: number): Promise<string> {
  await table.until(() => table.round?.phase === Phase.BETTING);
  const roundId = table.round?.roundId ?? "";
  await table.bet(amount);
  return roundId;
}
