// Visits every screen outside poker and the arcade at each size, with the longest name and large sums.

import { toDuration } from "@croupier/sdk";
import { LimitPeriod } from "@croupier/sdk/accounts";

import { button, expect, expectFocusKept, idOf, playerOn, test } from "../support/fixtures";
import { inspect, inspectDialog } from "../support/inspect";

const LONG_NAME = "W".repeat(32);

const WORDS = {
  en: {
    guest: "Play as a guest",
    logIn: "Log in",
    verify: "Verify",
    day: "A day",
    password: "Change my password",
    reset: "I have a reset code",
    report: "Report",
    delete: "Delete my account",
  },
  fr: {
    guest: "Jouer en invité",
    logIn: "Se connecter",
    verify: "Vérifier",
    day: "Un jour",
    password: "Changer mon mot de passe",
    reset: "J’ai un code de réinitialisation",
    report: "Signaler",
    delete: "Supprimer mon compte",
  },
};
const HEADINGS = {
  slots: { en: "Slots", fr: "Machines à sous" },
  statement: { en: "My statement", fr: "Mon relevé" },
  report: { en: "My report", fr: "Mon bilan" },
  leaderboard: { en: "Leaderboard", fr: "Classement" },
  limits: { en: "My limits", fr: "Mes limites" },
};

for (const language of ["en", "fr"] as const) {
  test(`the pages are accessible and fit, in ${language}`, async ({ visit, server, guest }) => {
    test.slow();
    const words = WORDS[language];
    const page = await visit();
    const look = (name: string) => inspect(page, `${name}-${language}`);
    const open = (opener: string, name: string) =>
      inspectDialog(page, opener, `${name}-${language}`);
    await page.locator("footer select").selectOption(language);
    await button(page, words.guest).waitFor();
    await look("welcome");
    await open(words.logIn, "log-in");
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
    await expectFocusKept(page);
    await look("menu");
    await page.goto("#/account");
    await page.getByText("Zoë").waitFor();
    await look("account");
    await open(words.password, "password");
    await open(words.reset, "reset-code");
    await open(words.report, "report-player");
    await open(words.delete, "delete");
    for (const [screen, heading] of Object.entries(HEADINGS)) {
      await page.goto(`#/${screen}`);
      await expect(page.getByRole("heading", { level: 1 })).toHaveText(heading[language]);
      if (screen === "slots") {
        await button(page, words.verify).first().click();
        await page.getByRole("dialog").locator(".primary").click();
        await page.locator(".check").waitFor();
      }
      await expectFocusKept(page);
      await look(screen);
    }
    await open(words.day, "break");
  });
}
