// The statement, the limits and the leaderboard.

import { toDuration, toMs } from "@croupier/sdk";

import { button, expect, idOf, playerOn, test } from "../support/fixtures";

const DAY_MS = 86_400_000;

test("the statement shows every movement, and keeps its page on Back", async ({
  enter,
  server,
  sandbox,
}) => {
  const page = await enter();
  const player = await playerOn(page, server);
  const playerId = idOf(player);
  server.admin("grant", playerId, "500", "--reason", "A <b>gift</b>");
  const { table } = await player.api.tables.createTable({});
  await player.api.tables.joinTable({ tableId: table?.tableId, buyIn: 400n });
  for (let count = 0; count < 15; count++) {
    const symbolIds = ["lemon", "melon", "cherry"];
    await sandbox.setNextSpin({ playerId, machineId: "classic", symbolIds });
    await player.api.slots.spin({ machineId: "classic" });
  }

  await page.getByRole("link", { name: /^My statement/ }).click();
  const rows = page.locator(".entries li");
  await expect(rows).toHaveCount(15);
  await expect(rows.first()).toHaveText(/^Spin−5.*Wallet: 10,025 · At tables: 400$/);
  await button(page, "Older").click();
  const oldest = [
    /^Brought to a table−400.*Wallet: 10,100 · At tables: 400$/,
    /^Changed by the casino A <b>gift<\/b>\+500.*Wallet: 10,500$/,
    /^Starting chips\+10,000/,
  ];
  await expect(rows).toHaveText(oldest);
  await expect(button(page, "Older")).toBeDisabled();
  await expect(button(page, "Older")).toBeFocused();
  await page.goto("#/limits");
  await page.goBack();
  await expect(rows).toHaveText(oldest);
});

test("a break says whether it starts, lengthens or shortens one", async ({ enter, server }) => {
  const page = await enter();
  const { limits } = (await playerOn(page, server)).api;
  const daysLeft = async () => {
    const { breakEndTime, serverTime } = (await limits.getLimits({})).limits ?? {};
    return Math.round((toMs(breakEndTime) - toMs(serverTime)) / DAY_MS);
  };
  const dialog = page.getByRole("dialog");
  await page.goto("#/limits");
  await button(page, "A day").click();
  await expect(dialog).toHaveAccessibleName("Stop for a day?");
  await button(page, "Start my break").click();
  await expect(page.getByText(/^You are on a break until/)).toBeVisible();
  await button(page, "A week").click();
  await button(page, "Lengthen my break").click();
  await expect.poll(daysLeft).toBe(7);

  // Another device lengthens it behind this screen's back.
  await limits.takeBreak({ duration: toDuration(30 * DAY_MS) });
  await button(page, "A week").click();
  await expect(dialog).toHaveAccessibleName("Shorten your break?");
  await button(page, "Cancel").click();
  await button(page, "A day").click();
  await expect(dialog).toContainText(/on a break until .* It would end on .* instead/);
  expect(await daysLeft()).toBe(30);
  await button(page, "Shorten my break").click();
  await expect.poll(daysLeft).toBe(1);
});

test("my rank follows the board, and Show my place opens the page that I am on", async ({
  enter,
  guest,
  sandbox,
  server,
}) => {
  const page = await enter();
  await page.clock.install();
  await page.getByRole("link", { name: /^Leaderboard/ }).click();
  await page.getByRole("link", { name: /^Register/ }).click();
  await page.getByLabel("Name").fill("Zoë");
  await page.getByLabel("Password").fill("correct horse");
  await button(page, "Create my account").click();
  await button(page, "Log out").waitFor();
  await page.goBack();
  await expect(page.getByText("You are number 1 of 1.")).toBeVisible();
  // With the page's clock stopped, only the button can bring the news.
  await page.clock.pauseAt(Date.now() + 5000);

  const { leaderboard } = (await playerOn(page, server)).api;
  const overtake = async (from: number, to: number) => {
    for (let number = from; number <= to; number++) {
      const rich = await guest();
      await rich.session.adopt(await sandbox.createPlayer({ chips: BigInt(20_000 + number) }));
      await rich.session.register(`Player ${number}`, "correct horse");
    }
    const rank = async () => (await leaderboard.getMyStanding({})).standing?.rank;
    await expect.poll(rank).toBe(BigInt(to + 1));
  };
  await overtake(1, 10);
  await button(page, "Show my place").click();
  await expect(page.getByText("Page 2 of 2")).toBeVisible();
  await expect(page.getByText("You are number 11 of 11.")).toBeVisible();
  await expect(page.getByRole("row").last()).toHaveText("11Zoë10,000");

  await overtake(11, 11);
  await page.clock.runFor(10_000);
  await expect(page.getByText("You are number 12 of 12.")).toBeVisible();
  await page.clock.resume();
  await page.goto("#/limits");
  await page.goBack();
  await expect(page.getByText("Page 2 of 2")).toBeVisible();
});
