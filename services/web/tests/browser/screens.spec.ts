// Visits every screen outside poker and the arcade at each size, with the longest name and large sums.

import { toDuration } from "@croupier/sdk";
import { LimitPeriod } from "@croupier/sdk/accounts";
import type { Page } from "@playwright/test";

import { button, expect, idOf, playerOn, test } from "../support/fixtures";
import { inspect } from "../support/inspect";

const LONG_NAME = "W".repeat(32);

const WORDS = {
  en: { guest: "Play as a guest", logIn: "Log in", verify: "Verify", day: "A day" },
  fr: { guest: "Jouer en invité", logIn: "Se connecter", verify: "Vérifier", day: "Un jour" },
};
const HEADINGS = {
  slots: { en: "Slots", fr: "Machines à sous" },
  statement: { en: "My statement", fr: "Mon relevé" },
  report: { en: "My report", fr: "Mon bilan" },
  leaderboard: { en: "Leaderboard", fr: "Classement" },
  limits: { en: "My limits", fr: "Mes limites" },
};

/** Words that any English sentence soon has, and French has not. */
const ENGLISH = /\b(the|you|your|my|of|and|is|are|for|spins?|chips|two|three)\b/i;

async function spokenText(page: Page): Promise<string> {
  const tree = await page.locator("main").ariaSnapshot();
  return tree.replace(/^\s*- \/url:.*$/gm, "");
}

for (const language of ["en", "fr"] as const) {
  test(`the pages are accessible and fit, in ${language}`, async ({ visit, server, guest }) => {
    test.slow();
    const words = WORDS[language];
    const page = await visit();
    const look = async (name: string) => {
      await inspect(page, `${name}-${language}`);
      if (language === "fr") expect.soft(await spokenText(page), name).not.toMatch(ENGLISH);
    };
    const lookAtDialog = async (name: string) => {
      await page.getByRole("dialog").waitFor();
      await look(name);
      await page.keyboard.press("Escape");
    };
    await page.emulateMedia({ reducedMotion: "reduce" });
    await page.locator("footer select").selectOption(language);
    await button(page, words.guest).waitFor();
    await look("welcome");
    await button(page, words.logIn).click();
    await lookAtDialog("log-in");
    await button(page, words.guest).click();
    await page.locator(".tile").first().waitFor();
    await page.goto("#/account");
    await look("guest");

    await page.locator("[name=name]").fill(LONG_NAME);
    await page.locator("[name=password]").fill("correct horse");
    await page.keyboard.press("Enter");
    await page.getByRole("heading", { name: LONG_NAME }).waitFor();
    const player = await playerOn(page, server);
    const { slots, limits, people } = player.api;
    server.admin("grant", idOf(player), "123456789", "--reason", "M".repeat(60));
    for (let count = 0; count < 12; count++) await slots.spin({ machineId: "classic" });
    await slots.rotateSeed({});
    await slots.spin({ machineId: "bells" });
    await limits.setLossLimit({ period: LimitPeriod.DAY, amount: 1_000_000n });
    await limits.takeBreak({ duration: toDuration(30 * 86_400_000) });
    for (const name of ["Zoë", "M".repeat(32)]) {
      const { playerId } = await (await guest()).session.register(name, "correct horse");
      await people.blockPlayer({ playerId });
    }

    await page.goto("#/");
    await page.locator("[href='#/arcade/gomoku']").waitFor();
    await look("menu");
    await page.goto("#/account");
    await page.getByText("Zoë").waitFor();
    await look("account");
    await page.locator("button.loss").click();
    await lookAtDialog("delete");
    for (const [screen, heading] of Object.entries(HEADINGS)) {
      await page.goto(`#/${screen}`);
      await expect(page.getByRole("heading", { level: 1 })).toHaveText(heading[language]);
      if (screen === "slots") {
        await button(page, words.verify).first().click();
        await page.getByRole("dialog").locator(".primary").click();
        await page.locator(".check").waitFor();
      }
      await look(screen);
    }
    await button(page, words.day).click();
    await lookAtDialog("break");
  });
}
