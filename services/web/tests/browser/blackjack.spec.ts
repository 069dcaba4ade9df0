import { readFileSync } from "node:fs";

import { Action } from "@croupier/sdk/blackjack";
import type { Page } from "@playwright/test";

import { ANIMATED, button, expect, idOf, inDialog, PHONE, playerOn } from "../support/fixtures";
import { betWhenOpen, BLACKJACK, ROULETTE, test } from "../support/house";
import { inSight } from "../support/in-sight";
import { inspect, inspectDialog } from "../support/inspect";
import { sitDown } from "../support/poker";

const moves = (page: Page) => page.getByRole("region", { name: "Your moves" });
const ownSeat = (page: Page) => page.getByRole("group", { name: "Your seat" });

/** Presses a button's key, once the button has been there long enough to take it. */
async function press(page: Page, name: RegExp, key: string): Promise<void> {
  await expect(button(page, name)).toBeEnabled();
  await page.keyboard.press(key);
}

test("one player sees the edge, the hints, and what a mistake cost", async ({ enter, sandbox }) => {
  const page = await enter(PHONE);
  await page.getByRole("link", { name: /^Blackjack/ }).click();
  const row = page.getByRole("listitem").filter({ hasText: "Brisk" });
  await expect(row).toContainText("House edge 0.33%");
  await expect(row).toContainText("Blackjack pays 3 to 2");
  await expect(page.getByRole("listitem").filter({ hasText: "Mean" })).toContainText("6 to 5");
  await inspect(page, "blackjack-lobby");
  await row.getByRole("button", { name: "Sit" }).click();
  await sitDown(page);

  // Hitting a hard 19 is a mistake, even though it wins here.
  await sandbox.stackShoe({ tableId: BLACKJACK, cards: "Ts 6h 9d Kc 2c 4d" });
  await button(page, "50").click();
  await inspect(page, "blackjack-bet", inSight(page.locator(".actions button")));
  await press(page, /^Bet 50/, "b");
  await expect(moves(page)).toContainText("19 against 6");
  await expect(page.getByRole("group", { name: "Dealer" }).getByRole("img")).toHaveCount(1);
  await expect(button(page, /^Split/)).toBeDisabled();
  await expect(ownSeat(page).getByRole("timer")).toBeVisible();
  await page.keyboard.press("?");
  await expect(moves(page)).toContainText("Best: Stand");
  await expect(button(page, /^Stand/)).toHaveText(/Stand \+24\.\d+/);
  await expect(button(page, /^Surrender/)).toHaveText("Surrender −25");
  await press(page, /^Hit/, "h");
  await expect(moves(page)).toContainText(
    /You win 50\. “Stand” beats “Hit” by 6\d\.\d+ on average/,
  );
  await expect(ownSeat(page)).toContainText("1,050");
  await inspect(
    page,
    "blackjack-result",
    inSight(page.locator(".actions button, .spread > :last-child svg")),
  );

  await page.getByRole("link", { name: /beats/ }).click();
  await expect(page.getByRole("listitem")).toContainText(/Hit · cost 6\d\.\d+ on average/);
  await inspect(page, "blackjack-round");
  await page.goto("#/statement");
  await page.getByRole("link", { name: "Blackjack", exact: true }).click();
  await expect(page.getByRole("heading", { name: "You win 50." })).toBeVisible();

  await page.goto("#/report");
  const figures = page.getByRole("group", { name: "Blackjack" }).getByRole("definition");
  await expect(figures).toHaveText(["−0.17", /^−6\d\.\d+$/, /^\+11\d\.\d+$/]);
  await inspect(page, "report-causes");
});

test("a full table fits, and a round that returns less than its stake is no win", async ({
  enter,
  guest,
  sandbox,
}) => {
  const page = await enter();
  await page.goto(`#/blackjack/${BLACKJACK}`);
  await button(page, "Sit in seat 7").click();
  await sitDown(page);
  const rivals = [];
  for (let seat = 1; seat <= 6; seat++) {
    const rival = await guest();
    if (seat === 1) await rival.session.changeName("W".repeat(32));
    rivals.push(await rival.blackjack.join({ tableId: BLACKJACK, seat }));
  }
  const [first, second] = ["9s Ts Ts Ts Ts Ts 8s Ah", "9d 9d 9d 9d 9d 9d 8d 8h"];
  await sandbox.stackShoe({
    tableId: BLACKJACK,
    cards: `${first} ${second} 2c 3c 5c Tc 8c 2d 2h 8h 9c 3h 4h 6h`,
  });
  await press(page, /^Bet 10/, "b");
  await expect(moves(page)).toContainText(/Waiting for the other bets\. Bets close in/);
  for (const table of rivals) await betWhenOpen(table, 50);
  for (const table of rivals) {
    await table.until(() => table.turn);
    await table.act(Action.DECLINE_INSURANCE);
  }
  await button(page, /^Insure for 5/).click();
  const splitter = rivals[0];
  for (const action of [Action.SPLIT, Action.HIT, Action.HIT, Action.STAND, Action.STAND]) {
    await splitter?.until(() => splitter.turn);
    await splitter?.act(action);
  }
  for (const table of rivals.slice(1)) {
    await table.until(() => table.turn);
    await table.act(Action.STAND);
  }
  await splitter?.chat("<b>Good luck</b>");
  await expect(page.getByRole("log")).toContainText("<b>Good luck</b>");

  // 8 2 2 8 makes 20 and wins. 8 9 loses, and so does 8 3 doubled into a 4.
  await press(page, /^Split/, "p");
  await expect(ownSeat(page).getByRole("group", { name: /^Hand \d of/ })).toHaveCount(2);
  await press(page, /^Split/, "p");
  for (const total of [10, 12]) {
    await expect(moves(page)).toContainText(`${total} against an ace`);
    await press(page, /^Hit/, "h");
  }
  await expect(moves(page)).toContainText("20 against an ace");
  await button(page, "Show what each choice is worth").click();
  await expect(moves(page)).toContainText("Best: Stand");
  const lastCards = page.locator(":is(.own, .bank) .spread > :last-child svg");
  await inspect(page, "blackjack-full", inSight(page.locator(".sitter, .moves button"), lastCards));
  await button(page, "Show what each choice is worth").click();
  await press(page, /^Stand/, "s");
  await expect(moves(page)).toContainText("17 against an ace");
  await press(page, /^Stand/, "s");
  await expect(moves(page)).toContainText("11 against an ace");
  await press(page, /^Double/, "d");
  await expect(moves(page)).toContainText("You lose 25.");
  await expect(ownSeat(page)).toContainText("+10");
  await expect(page.locator(".own .won, .actions .gain")).toHaveCount(0);
  await inspectDialog(page, "Table options", "blackjack-options");
});

test("a real round is verified and can be downloaded, in French too", async ({
  enter,
  server,
  sandbox,
}, info) => {
  const page = await enter();
  await page.goto(`#/blackjack/${BLACKJACK}`);
  await button(page, "Take a seat").click();
  await sitDown(page);
  await press(page, /^Bet 10/, "b");
  const mark = page.getByRole("link", { name: "See your last round: round verified" });
  await expect(async () => {
    for (const key of ["n", "s"]) await page.keyboard.press(key);
    await expect(mark).toBeVisible({ timeout: 200 });
  }).toPass({ timeout: 20_000, intervals: [100] });
  await mark.click();
  const saved = page.waitForEvent("download");
  await button(page, "Download the round and its proof").click();
  const file = info.outputPath("round.json");
  await (await saved).saveAs(file);
  expect(readFileSync(file, "utf8")).toContain('"seed"');
  expect(server.run("verify", file)).toMatch(/consistent: \d+ cards/);

  await page.getByRole("combobox", { name: "Language" }).selectOption("fr");
  await expect(page.getByRole("heading", { name: "Coup vérifié" })).toBeVisible();
  await inspect(page, "blackjack-round-fr");
  await page.goto("#/rounds/blackjack");
  await expect(page.getByRole("listitem")).toHaveCount(1);
  await inspect(page, "blackjack-rounds-fr");
  await page.goto(`#/blackjack/${BLACKJACK}`);
  await sandbox.stackShoe({ tableId: BLACKJACK, cards: "As 6h 6d Kc" });
  await press(page, /^Miser 10/, "b");
  await button(page, "Afficher la valeur de chaque choix").click();
  await expect(page.getByText("Meilleur choix : Doubler")).toBeVisible();
  await inspect(page, "blackjack-turn-fr", inSight(page.locator(".moves button")));
});

test("a seat outlasts a failure and a reload, and leaving does not escape a bet", async ({
  enter,
  guest,
  server,
  sandbox,
}) => {
  const [page, friend] = [await enter(PHONE, ANIMATED), await guest()];
  const player = await playerOn(page, server);
  await friend.friends.request(idOf(player));
  await player.friends.accept(idOf(friend));
  await friend.friends.invite(idOf(player), friend.blackjack.watch(BLACKJACK));
  await expect(page.getByText("invites you to a blackjack table")).toBeVisible();
  await button(page, "Go").click();
  await sitDown(page);

  const deal = async () => {
    await sandbox.stackShoe({ tableId: BLACKJACK, cards: "Ts Th 6d Kc" });
    await press(page, /^Bet 10/, "b");
    await expect(moves(page)).toContainText("16 against 10");
  };
  await deal();
  await sandbox.voidHand({ tableId: BLACKJACK });
  await expect(page.getByText("the round in play was cancelled")).toBeVisible();
  await expect(ownSeat(page)).toContainText("1,000");

  await button(page, "Table options").click();
  await inDialog(page, "Sit out").click();
  await button(page, "I’m back").click();
  await player.api.house.joinTable({ tableId: ROULETTE });
  await page.reload();
  const tabs = page.getByRole("navigation", { name: "My tables and games" });
  await expect(tabs.getByRole("link", { name: "Quick wheel Away" })).toBeVisible();
  await deal();
  await page.keyboard.press("Escape");
  await tabs.getByRole("link", { name: "Brisk Your turn" }).click();

  await button(page, "Table options").click();
  await inDialog(page, "Leave the table").click();
  await expect(page.getByRole("dialog")).toContainText("Your bet stands");
  await inDialog(page, "Leave").click();
  await expect(page.getByText("You left the table with 990 chips.")).toBeVisible();
  await expect(tabs.getByRole("link")).toHaveCount(1);
  player.close();
});
