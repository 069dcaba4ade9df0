// Visits every screen at two sizes. Set CROUPIER_TEST_SCREENSHOTS to a directory to keep pictures.

import { join } from "node:path";

import { AxeBuilder } from "@axe-core/playwright";
import { toDuration } from "@croupier/sdk";
import { Scenario } from "@croupier/sdk/sandbox";
import type { Page } from "@playwright/test";

import { button, DESKTOP, expect, idOf, PHONE, playerOn, test } from "../support/fixtures";
import { callDown, CHECK_OR_CALL } from "../support/poker";

const PICTURES = process.env.CROUPIER_TEST_SCREENSHOTS;

/** At each size, nothing spills sideways and axe finds nothing serious. */
async function inspect(page: Page, name: string): Promise<void> {
  await expect(page.getByText("Loading…")).toBeHidden();
  for (const [size, viewport] of Object.entries({ phone: PHONE, desktop: DESKTOP })) {
    await page.setViewportSize(viewport);
    if (PICTURES)
      await page.screenshot({ path: join(PICTURES, `${name}-${size}.png`), fullPage: true });
    const width = await page.evaluate(() => document.documentElement.scrollWidth);
    expect.soft(width, `the width of ${name} on a ${size}`).toBe(viewport.width);
    const { violations } = await new AxeBuilder({ page })
      .setLegacyMode()
      .options({ resultTypes: ["violations"] })
      .analyze();
    const serious = violations
      .filter(({ impact }) => impact === "serious" || impact === "critical")
      .flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
    expect.soft(serious, `${name} on a ${size}`).toEqual([]);
  }
}

test.slow();

test("the pages are accessible and fit", async ({ visit, server, guest }) => {
  const page = await visit();
  await page.emulateMedia({ reducedMotion: "reduce" });
  await button(page, "Play as a guest").waitFor();
  await inspect(page, "welcome");
  await button(page, "Play as a guest").click();
  await page.getByRole("navigation", { name: "Menu" }).waitFor();
  await inspect(page, "menu");

  const player = await playerOn(page, server);
  for (let count = 0; count < 30; count++) await player.api.slots.spin({ machineId: "classic" });
  for (const name of ["Player one", "Player two", "W".repeat(32)]) {
    await (await guest()).session.register(name, "correct horse");
  }
  for (const screen of ["account", "slots", "report", "limits", "leaderboard", "arcade/gomoku"]) {
    await page.goto(`#/${screen}`);
    await inspect(page, screen.replace("/", "-"));
  }
  await button(page, "Play the computer").click();
  for (let move = 0; move < 3; move++) {
    await page.getByText("Your move.").waitFor();
    await button(page, "Hint").click();
    await page.locator(".hinted").click();
    await page.locator(".hinted").waitFor({ state: "hidden" });
  }
  await inspect(page, "gomoku");
  await page.goto("#/arcade/tic-tac-toe");
  await button(page, "Play the computer").click();
  await page.getByText("Your move.").waitFor();
  await button(page, /empty$/)
    .first()
    .click();
  await inspect(page, "tic-tac-toe");
  await page.goto("#/arcade/reflex");
  await button(page, "Invite a friend").click();
  await button(page, "Ready").waitFor();
  await inspect(page, "duel");
});

test("the poker screens are accessible and fit", async ({ enter, server, sandbox }) => {
  const page = await enter();
  await page.emulateMedia({ reducedMotion: "reduce" });
  const player = await playerOn(page, server);
  await page.goto("#/poker");
  await inspect(page, "lobby");
  await button(page, "Open a table").click();
  await inspect(page, "new-table");
  await page.keyboard.press("Escape");

  const brisk = {
    botDelay: toDuration(1),
    runOutPause: toDuration(1),
    turnTimeout: toDuration(600_000),
  };
  const settings = {
    name: "Main game",
    seatCount: 9,
    botCount: 8,
    allowHints: true,
    pacing: brisk,
  };
  const { table } = await player.api.tables.createTable({ settings });
  await player.api.tables.joinTable({ tableId: table?.tableId });
  await page.goto(`#/table/${table?.tableId ?? ""}`);

  await button(page, CHECK_OR_CALL).waitFor();
  await inspect(page, "preflop");
  await callDown([page], () =>
    page.getByRole("link", { name: /Replay the last hand/ }).isVisible(),
  );

  await button(page, "Table options").click();
  await inspect(page, "options");
  await button(page, "Leave now").click();
  await button(page, "Play now").waitFor();

  const pacing = { ...brisk, handPause: toDuration(60_000) };
  const { tableId } = await sandbox.startScenario({
    scenario: Scenario.SIDE_POTS,
    playerId: idOf(player),
    pacing,
  });
  await page.goto(`#/table/${tableId}`);
  await page.getByRole("group", { name: "Your seat" }).waitFor();
  if (await page.getByText("Shuffling").isVisible())
    await sandbox.advanceClock({ tableId, duration: pacing.handPause });
  await page.getByRole("link", { name: /deal scripted/ }).waitFor();
  await inspect(page, "showdown");
  await page.goto("#/hands");
  await inspect(page, "hands");
  await page.locator(".hands a").last().click();
  await page.getByRole("slider").press("End");
  await inspect(page, "replay");
});
