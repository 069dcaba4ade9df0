// Poker and the arcade at each size of `inspect`, with the longest names allowed.

import { toDuration } from "@croupier/sdk";
import { Scenario } from "@croupier/sdk/sandbox";
import { BotStyle } from "@croupier/sdk/tables";
import type { Locator, Page } from "@playwright/test";

import { button, expect, idOf, playerOn, test } from "../support/fixtures";
import { inspect, type Size } from "../support/inspect";
import { alwaysCall, BRISK, CHECK_OR_CALL } from "../support/poker";

const LONG_NAME = "W".repeat(32);

/** Each is whole, and has nothing over it. Only large text may make the player scroll to them. */
function inSight(...all: Locator[]) {
  return async (size: Size) => {
    for (const locator of all) {
      const hidden = await locator.evaluateAll(
        (elements, mayScroll) =>
          elements.length === 0
            ? ["nothing matches"]
            : elements.flatMap((element) => {
                if (mayScroll) element.scrollIntoView({ block: "center" });
                const { left, right, top, bottom } = element.getBoundingClientRect();
                const whole = left >= 0 && top >= 0 && right <= innerWidth && bottom <= innerHeight;
                const over = document.elementFromPoint((left + right) / 2, (top + bottom) / 2);
                return whole && element.contains(over) ? [] : [element.outerHTML.slice(0, 120)];
              }),
        size === "large-text",
      );
      expect.soft(hidden, `${locator.toString()}, ${size}`).toEqual([]);
      await locator.page().evaluate(() => scrollTo(0, 0));
    }
  };
}

async function inspectDialog(page: Page, opener: string | RegExp, name: string) {
  await button(page, opener).click();
  await inspect(page, name);
  await page.keyboard.press("Escape");
}

test("the poker screens fit", async ({ enter, guest, server, sandbox }) => {
  const [page, rival] = [await enter(), await guest()];
  await page.emulateMedia({ reducedMotion: "reduce" });
  await rival.session.register(LONG_NAME, "correct horse");
  const player = await playerOn(page, server);
  const { id: tableId } = await rival.tables.create({
    name: "M".repeat(40),
    seatCount: 9,
    botCount: 7,
    botStyle: BotStyle.TEAM,
    allowHints: true,
    pacing: BRISK,
  });
  const table = await rival.tables.join({ tableId });
  await page.goto("#/poker");
  await page.getByText("cheat as a team").waitFor();
  await inspect(page, "lobby");
  await inspectDialog(page, "Open a table", "new-table");
  await inspectDialog(page, "Play now", "buy-in");

  await player.api.tables.joinTable({ tableId });
  alwaysCall(table);
  await page.goto(`#/table/${tableId}`);
  await button(page, CHECK_OR_CALL).waitFor();
  await table.chat("Good luck, everyone");
  const cards = page.getByRole("group", { name: "Your seat" }).getByRole("img");
  const moves = page.locator(".moves button");
  await inspect(page, "table", inSight(page.locator(".seat"), cards, moves));
  await page.setViewportSize({ width: 320, height: 568 });
  await button(page, /^Chat/).click();
  await inspect(page, "chat", inSight(cards, moves, button(page, "Send")));
  await inspectDialog(page, new RegExp(`^About .${LONG_NAME}`), "neighbour");
  await inspectDialog(page, "Table options", "options");

  const pacing = { ...BRISK, handPause: toDuration(60_000) };
  const scenario = { scenario: Scenario.SIDE_POTS, playerId: idOf(player), pacing };
  const scripted = (await sandbox.startScenario(scenario)).tableId;
  await page.goto(`#/table/${scripted}`);
  await page.getByRole("link", { name: /Your turn/ }).waitFor();
  await page.getByRole("group", { name: "Your seat" }).waitFor();
  if (await page.getByText("Shuffling").isVisible())
    await sandbox.advanceClock({ tableId: scripted, duration: pacing.handPause });
  await page.getByRole("link", { name: /deal scripted/ }).waitFor();
  await inspect(page, "showdown", inSight(page.locator(".board svg"), cards));
  await expect.poll(async () => (await player.api.tables.listHands({})).hands).not.toEqual([]);
  await page.goto("#/hands");
  await inspect(page, "hands");
  await page.locator(".hands a").first().click();
  await page.getByRole("slider").press("End");
  await inspect(page, "replay", inSight(page.getByRole("slider")));
});

test("the arcade's screens fit", async ({ enter, guest }) => {
  const [page, rival] = [await enter(), await guest()];
  await page.emulateMedia({ reducedMotion: "reduce" });
  await rival.session.register(LONG_NAME, "correct horse");
  const whole = inSight(page.locator(".grid button"), page.locator(".controls button"));

  await page.goto("#/arcade/reflex");
  await button(page, "Invite a friend").click();
  await button(page, "Ready").click();
  await inspect(page, "duel", whole);
  await button(page, "Leave").click();
  await page.getByRole("dialog").getByRole("button", { name: "Leave" }).click();
  await button(page, "Invite a friend").waitFor();

  const match = await rival.arcade.create({ gameId: "gomoku", firstSeat: 1 });
  await page.goto(`#/match/${match.id}`);
  await button(page, "Join this game").click();
  await match.until(() => match.turn);
  await match.place(7, 7);
  await page.getByText("Your move.").waitFor();
  await inspect(page, "gomoku", whole);
  await page.goto("#/arcade/gomoku");
  await inspect(page, "arcade-lobby");
});
