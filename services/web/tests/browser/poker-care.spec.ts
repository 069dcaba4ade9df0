// No move by accident, and nothing untrue on the table.

import { toDuration } from "@croupier/sdk";
import { ActionKind, SeatStatus, Street } from "@croupier/sdk/tables";

import {
  button,
  expect,
  expectFocusKept,
  inDialog,
  PHONE,
  playerOn,
  tapAsItAppears,
  test,
} from "../support/fixtures";
import { inspect } from "../support/inspect";
import { alwaysCall, BRISK, CHECK_OR_CALL, headsUp, sitDown } from "../support/poker";

test("a double tap plays one turn, and typing in the chat plays none", async ({ enter, guest }) => {
  const [page, rival] = [await enter(), await guest()];
  const table = await headsUp(page, rival);
  alwaysCall(table);
  let acts = 0;
  page.on("request", (request) => (acts += Number(request.url().endsWith("/Act"))));

  const tapped = await tapAsItAppears(page, "Check", "c");
  await button(page, CHECK_OR_CALL).click();
  await tapped();
  await expect(button(page, "Check")).toBeEnabled();
  await expectFocusKept(page);

  const message = page.getByRole("textbox", { name: "Message" });
  await message.fill("Hello");
  await button(page, "Send").click();
  await page.keyboard.type("really");
  await page.keyboard.press("Escape");
  await page.getByRole("log").click();
  await page.keyboard.type("rc");
  await page.getByRole("spinbutton", { name: "Bet amount" }).press("Escape");
  await expect(page.getByRole("log")).toContainText("Hello");
  await expect(message).toHaveValue("really");
  expect(acts).toBe(1);
  expect(table.get()?.hand?.street).toBe(Street.FLOP);
});

test("Play now, Sit, Open and Top up each show their cost, and charge just that", async ({
  enter,
}) => {
  const page = await enter(PHONE);
  const dialog = page.getByRole("dialog");
  const wallet = page.locator(".wallet");
  await page.goto("#/poker");
  await button(page, "Sit").click();
  await expect(dialog).toContainText("Your wallet goes from 10,000 to 9,800.");
  await page.keyboard.press("Escape");
  await expect(button(page, "Sit")).toBeFocused();

  await button(page, "Open a table").click();
  await page.getByRole("spinbutton", { name: "Big blind" }).fill("10000");
  await page.getByRole("spinbutton", { name: "Seats" }).fill("2");
  await page.getByRole("spinbutton", { name: "Bots" }).fill("2");
  await page.getByRole("combobox", { name: "Level of the bots" }).selectOption("Master");
  await button(page, "Open the table").click();
  await expect(dialog.getByRole("alert")).toHaveText("The number of bots must be from 0 to 1.");
  await page.getByRole("spinbutton", { name: "Bots" }).fill("1");
  await button(page, "Open the table").click();
  await expect(dialog).toContainText("from 10,000 to −190,000. That puts you in debt.");
  await page.keyboard.press("Escape");
  await button(page, /^About/).click();
  await expect(dialog).toContainText("Level: Master.");
  await button(page, "Remove this bot").click();
  await expect(button(page, /^About/)).toBeHidden();
  await expect(wallet).toHaveText("Wallet: 10,000");

  await page.goto("#/poker");
  await button(page, "Play now").click();
  await dialog.getByRole("slider").fill("150");
  await expect(dialog).toContainText("from 10,000 to 9,850.");
  await sitDown(page);
  await expect(wallet).toHaveText("Wallet: 9,850");
  await button(page, "Table options").click();
  await button(page, "Top up").click();
  await dialog.getByRole("slider").fill("30");
  await expect(dialog).toContainText("from 9,850 to 9,820.");
  await button(page, "Add 30").click();
  await expect(wallet).toHaveText("Wallet: 9,820");
});

test("a pending sit-out or leave is shown and can be undone, and leaving now asks first", async ({
  enter,
  guest,
}) => {
  const [page, rival] = [await enter(), await guest()];
  const table = await headsUp(page, rival);
  const choose = async (option: string) => {
    await button(page, "Table options").click();
    await button(page, option).click();
  };
  const status = (wanted: SeatStatus) => table.until(({ seats }) => seats[1]?.status === wanted);
  for (const [option, notice, undo] of [
    ["Sit out from the next hand", "You sit out from the next hand.", "Keep playing"],
    ["Leave after this hand", "You leave when this hand ends.", "Stay"],
  ] as const) {
    await choose(option);
    await expect(page.getByText(notice)).toBeVisible();
    await status(SeatStatus.SITTING_OUT);
    await button(page, undo).click();
    await expect(page.getByText(notice)).toBeHidden();
    await status(SeatStatus.PLAYING);
  }
  await choose("Leave now");
  await expect(page.getByRole("dialog")).toContainText("Your hand is folded");
  await inspect(page, "confirmation");
  await inDialog(page, "Cancel").click();

  await choose("Leave after this hand");
  await expect(button(page, "Stay")).toBeVisible();
  await button(page, "Bet 10").or(button(page, "Raise to 20")).click();
  await table.until(() => table.turn);
  await table.act(ActionKind.FOLD);
  await expect(page.getByText("You left the table with 1,010 chips.")).toBeVisible();
  await table.until(({ seats }) => seats.length === 1);
});

test("a page that is closed while it waits to leave has the table do it", async ({
  enter,
  guest,
}) => {
  const [page, rival] = [await enter(), await guest()];
  const table = await headsUp(page, rival);
  const address = page.url();
  await button(page, "Table options").click();
  await button(page, "Leave after this hand").click();
  await expect(button(page, "Stay")).toBeVisible();
  await page.goto("about:blank");
  await expect.poll(() => table.get()?.seats[1]?.leaving).toBe(true);

  // The hand is still theirs to play.
  await page.goto(address);
  await expect(page.getByText("You leave when this hand ends.")).toBeVisible();
  await button(page, "Bet 10").or(button(page, "Raise to 20")).click();
  await table.until(() => table.turn);
  await table.act(ActionKind.FOLD);
  await expect(page.getByText("You left the table with 1,010 chips.")).toBeVisible();
});

test("a wish to leave is forgotten if the player has since played on elsewhere", async ({
  enter,
  guest,
  server,
}) => {
  const [page, rival] = [await enter(), await guest()];
  const table = await headsUp(page, rival);
  const [device, address] = [await playerOn(page, server), page.url()];
  await button(page, "Table options").click();
  await button(page, "Leave after this hand").click();
  await expect(button(page, "Stay")).toBeVisible();
  // The network fails, so the closing page cannot tell the table.
  await page.evaluate(() => void (window.fetch = () => Promise.reject(new TypeError("offline"))));
  await page.goto("about:blank");
  await device.api.tables.sitIn({ tableId: table.id });
  device.close();

  await page.goto(address);
  await button(page, "Table options").click();
  await expect(button(page, "Leave after this hand")).toBeVisible();
  await expect(page.getByText("You leave when this hand ends.")).toBeHidden();
});

test("a muck is not called a fold, and Shuffling shows only when a hand is coming", async ({
  enter,
  guest,
  sandbox,
  server,
}) => {
  const [page, rival] = [await enter(), await guest()];
  const pacing = { ...BRISK, handPause: toDuration(60_000) };
  const table = await rival.tables.create({ seatCount: 2, pacing });
  const tableId = table.id;
  await rival.tables.join({ tableId });
  await table.sitOut();
  await (await playerOn(page, server)).api.tables.joinTable({ tableId });
  await page.goto(`#/table/${tableId}`);
  await expect(page.locator(".caption")).toHaveText("Waiting for players");
  await sandbox.stackDeck({ tableId, holeCards: { 1: "7c2d", 2: "AsAd" }, board: "AhKc9s5d3h" });
  await table.sitIn();
  await expect(page.locator(".caption")).toHaveText("Shuffling…");
  await sandbox.advanceClock({ tableId, duration: pacing.handPause });

  // The winner bets the river, and so shows first.
  alwaysCall(table);
  const board = page.getByRole("group", { name: "Community cards" }).getByRole("img");
  for (let street = 0; street < 3; street++) {
    await button(page, CHECK_OR_CALL).click();
    await expect(board).toHaveCount(3 + street);
  }
  await button(page, "Bet 10").click();
  await expect(page.getByRole("group", { name: "Seat 1" }).locator(".tag")).toHaveText("Muck");
});

test("My hands keeps its page on the way back from a hand", async ({ enter, server }) => {
  const page = await enter();
  const device = await playerOn(page, server);
  const table = await device.tables.create({ seatCount: 2, botCount: 1, pacing: BRISK });
  await device.tables.join({ tableId: table.id });
  table.subscribe(() => {
    if (table.turn) table.act(ActionKind.FOLD).catch(() => undefined);
  });
  await table.until(({ hand }) => hand && hand.number > 22);
  await table.leave();
  const listed = async () => (await device.api.tables.listHands({})).hands.length;
  await expect.poll(listed).toBeGreaterThan(21);
  device.close();

  await page.goto("#/hands");
  await button(page, "Older").click();
  const first = page.getByRole("link", { name: /, hand 1\D/ });
  for (const back of [
    () => page.goBack(),
    () => page.getByRole("link", { name: "Back", exact: true }).click(),
  ]) {
    await first.click();
    await expect(page.getByRole("heading", { name: "Hand 1" })).toBeFocused();
    await back();
    await expect(first).toBeVisible();
  }
});
