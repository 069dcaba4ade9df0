// Invitations, waiting lists, chat and the host's powers.

import { ActionKind, BotStyle, Emote } from "@croupier/sdk/tables";
import type { Route } from "@playwright/test";

import { button, expect, inDialog, test } from "../support/fixtures";
import { inspect } from "../support/inspect";
import { BRISK, headsUp, sitDown } from "../support/poker";

test("a host who goes back keeps the code, a guest is asked for it, and can be removed", async ({
  enter,
}) => {
  const [host, friend] = [await enter(), await enter()];
  await host.goto("#/poker");
  await button(host, "Open a table").click();
  await host.getByRole("textbox", { name: "Name" }).fill("Kitchen");
  await host.getByRole("spinbutton", { name: "Bots" }).fill("0");
  await button(host, "Open the table").click();
  await button(host, /^Sit down with/).waitFor();
  const [bare = "", code = ""] = host.url().split(/\/(?=\w+$)/);
  await host.goBack();
  await host.reload();
  await expect(host.getByRole("link", { name: "Kitchen Your table" })).toBeVisible();

  await friend.goto(bare);
  await expect(friend.getByText("it needs the right invite code")).toBeVisible();
  const box = friend.getByRole("textbox", { name: "Invite code" });
  await box.fill("0000000000");
  await button(friend, "Join").click();
  await expect(friend.locator("form").getByRole("alert")).toContainText("Check the invite code");
  await box.fill(code);
  await button(friend, "Join").click();
  await button(friend, "Take a seat").click();
  await sitDown(friend);

  await expect(host).toHaveTitle("A player is here · Croupier");
  await host.getByRole("link", { name: "Kitchen A player is here" }).click();
  await expect(host).toHaveTitle("Croupier");
  await button(host, "Invite friends").click();
  await expect(host.locator(".invite code")).toHaveText(code);
  await host.keyboard.press("Escape");
  await button(host, /^About/).click();
  await button(host, "Remove from the table").click();
  await inDialog(host, "Remove").click();
  await expect(friend.locator(".news")).toContainText(
    "The host or an operator removed you. 1,000 chips went back to your wallet.",
  );
});

test("the lobby labels colluding bots, and a full table has a waiting list", async ({
  enter,
  guest,
}) => {
  const [page, first, second] = [await enter(), await guest(), await guest()];
  await first.tables.create({ name: "Sharks", botCount: 2, botStyle: BotStyle.TEAM });
  const table = await first.tables.create({ name: "Duo", seatCount: 2, pacing: BRISK });
  for (const each of [first, second])
    await (await each.tables.join({ tableId: table.id })).sitOut();
  await page.goto("#/poker");
  const row = (name: string) => page.getByRole("listitem").filter({ hasText: name });
  await expect(row("Its bots cheat as a team")).toHaveText([/^Sharks/]);
  await row("Sharks").getByRole("button", { name: "Sit" }).click();
  await expect(page.getByRole("dialog")).toContainText("Its bots cheat as a team");
  await page.keyboard.press("Escape");

  await row("Duo").getByRole("button", { name: "Wait for a seat" }).click();
  await expect(page.getByText("You are number 1 on the waiting list.")).toBeVisible();
  await inspect(page, "waiting");
  await button(page, "Leave the list").click();
  await table.until(({ waitingList }) => waitingList.length === 0);
  // The screen is left before the server has heard.
  const asked = new Promise<Route>((resolve) => void page.route(/JoinWaitingList$/, resolve));
  await button(page, "Wait for a seat").click();
  const request = await asked;
  await page.goto("#/hands");
  await page.getByText("You have not played a hand yet.").waitFor();
  await request.continue();
  await expect(page.getByRole("link", { name: "Duo Waiting list" })).toBeVisible();
  await page.reload();
  for (const each of [first, second]) await each.tables.watch(table.id).leave();
  await expect(page).toHaveTitle("A seat is held for you · Croupier");
  await page.getByRole("link", { name: "Duo A seat is held for you" }).click();
  await button(page, "Take a seat").click();
  await sitDown(page);
});

test("avatars, emotes and automatic top-up reach the table, and chat goes when it is off", async ({
  enter,
  guest,
  server,
}) => {
  const [page, rival] = [await enter(), await guest()];
  await rival.api.people.updateProfile({ profile: { avatarKey: "crown" } });
  const table = await headsUp(page, rival);
  const theirs = page.getByRole("group", { name: "Seat 1" });
  await expect(theirs.locator(".avatar")).toHaveAttribute("data-avatar", "crown");

  await table.emote(Emote.WISH_LUCK, { targetSeat: 2 });
  await expect(theirs).toContainText("Good luck!");
  await expect(page.getByRole("log")).toContainText("Good luck! (to ");
  const heard = new Promise((resolve) =>
    table.onEvent(
      ({ kind }) => kind.case === "emoteSent" && kind.value.seat === 2 && resolve(kind.value.emote),
    ),
  );
  await button(page, "Send a gesture").click();
  await button(page, "Thanks!").click();
  expect(await heard).toBe(Emote.THANK);

  await button(page, "Table options").click();
  const automatic = page.getByRole("checkbox", { name: /^Top me up to 1,000/ });
  await automatic.click();
  await expect(automatic).toBeChecked();
  // The dialog dims all else, so it has its own notice of the turn.
  await page.getByRole("dialog").getByRole("link", { name: "Duo Your turn" }).click();
  await button(page, /^(Bet|Raise to)/).click();
  await table.until(() => table.turn);
  await table.act(ActionKind.RAISE, 100);
  await button(page, "Fold").click();
  await expect(page.locator(".wallet")).toHaveText("Wallet: 8,980");

  server.admin("chat", "off");
  await expect.poll(async () => (await rival.api.info.getServerInfo({})).chatEnabled).toBe(false);
  await page.reload();
  await expect(page.getByRole("log", { name: "The play so far" })).toBeVisible();
  await expect(page.getByText("This is a sandbox.")).toBeVisible();
  await expect(page.getByRole("textbox", { name: "Message" })).toBeHidden();
  await expect(button(page, "Send a gesture")).toBeHidden();
});
