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
