import { type Casino, type LiveTable, toDuration } from "@croupier/sdk";
import type { Page } from "@playwright/test";

import { button, expect } from "./fixtures";

export const CHECK_OR_CALL = /^(Check|Call \d.*)$/;

export function ownCards(page: Page): Promise<(string | null)[]> {
  const cards = page.getByRole("group", { name: "Your seat" }).getByRole("img");
  return cards.evaluateAll((all) => all.map((card) => card.getAttribute("aria-label")));
}

/** Checks or calls, from the keyboard, for whoever's turn it is, until `done`. */
export async function callDown(pages: Page[], done: () => Promise<boolean>): Promise<void> {
  const step = async () => {
    if (await done()) return true;
    for (const page of pages) {
      if (await button(page, CHECK_OR_CALL).isVisible()) await page.keyboard.press("c");
    }
    return false;
  };
  await expect.poll(step, { timeout: 90_000, intervals: [100] }).toBe(true);
}

/** No waiting, and a turn clock that a slow machine cannot run out. */
export const BRISK = {
  botDelay: toDuration(1),
  runOutPause: toDuration(1),
  handPause: toDuration(1),
  turnTimeout: toDuration(600_000),
};

/** Takes the offered seat with the usual buy-in. */
export async function sitDown(page: Page): Promise<void> {
  await button(page, /^Sit down with/).click();
  await page.getByRole("group", { name: "Your seat" }).waitFor();
}

/** Seats `rival` and the page's player at a table for two, and plays until it is the page's turn. */
export async function headsUp(
  page: Page,
  rival: Casino,
  settings: Parameters<Casino["tables"]["create"]>[0] = {},
): Promise<LiveTable> {
  const usual = { name: "Duo", seatCount: 2, bigBlind: 10n, pacing: BRISK };
  const table = await rival.tables.create({ ...usual, ...settings } as typeof settings);
  await rival.tables.join({ tableId: table.id });
  await page.goto(`#/table/${table.id}/${table.inviteCode}`);
  await button(page, "Sit in seat 2").click();
  await sitDown(page);
  await table.until(({ hand }) => hand?.turn);
  if (table.turn) await table.checkOrCall();
  await button(page, CHECK_OR_CALL).waitFor();
  return table;
}

/** Has an SDK player check or call on every turn, until the returned function is called. */
export function alwaysCall(table: LiveTable): () => void {
  let answered: number | undefined;
  return table.subscribe(() => {
    if (!table.turn || table.turn.turnId === answered) return;
    answered = table.turn.turnId;
    // The test may end, and close the client, with a call under way.
    table.checkOrCall().catch(() => undefined);
  });
}
