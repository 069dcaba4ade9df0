import { FriendState } from "@croupier/sdk/accounts";
import type { Page, Request } from "@playwright/test";

import { button, expect, idOf, inDialog, PHONE, playerOn, test } from "../support/fixtures";
import { inSight } from "../support/in-sight";
import { inspect } from "../support/inspect";
import { BRISK, sitDown } from "../support/poker";

const MARKUP = "<b>Bo</b>";
const LONG_NAME = "W".repeat(32);

const section = (page: Page, name: string) => page.getByRole("region", { name, exact: true });

test("a player makes friends, joins one, invites one and parts with them", async ({
  enter,
  guest,
  server,
}) => {
  const [page, bo, walt, pest] = [await enter(PHONE), await guest(), await guest(), await guest()];
  const playerId = idOf(await playerOn(page, server));
  await bo.session.register(MARKUP, "correct horse");
  await walt.session.changeName(LONG_NAME);
  bo.friends.subscribe(() => undefined);
  const seenByBo = () => bo.friends.get()?.friends[0];

  for (const each of [walt, pest]) await each.friends.request(playerId);
  await page.getByRole("link", { name: "Friends: 2 requests" }).click();
  await page.getByRole("textbox", { name: "Start of a name" }).fill(" <B");
  await page.keyboard.press("Enter");
  await expect(section(page, "Find a player").getByRole("listitem")).toContainText([MARKUP]);
  await button(page, "Add as a friend").click();
  await expect(section(page, "Requests you have sent")).toContainText(MARKUP);
  await bo.friends.accept(playerId);
  await button(page, "Decline").first().click();
  await expect(page.getByRole("link", { name: "Friends: 1 request" })).toBeVisible();
  expect((await pest.api.friends.getFriends({})).friends?.friends).toEqual([]);

  // Neither sees the other until they allow it.
  const mine = section(page, "My friends").getByRole("listitem");
  await expect(mine).toHaveText([MARKUP]);
  await expect.poll(() => seenByBo()?.state).toBe(FriendState.FRIENDS);
  expect(seenByBo()?.presence).toBeUndefined();
  await page.getByRole("checkbox", { name: /^Let my friends see/ }).click();
  await expect.poll(() => seenByBo()?.presence?.online).toBe(true);
  await bo.friends.sharePresence(true);
  const table = await bo.tables.create({ name: "Cuisine", inviteOnly: true, pacing: BRISK });
  await bo.tables.join({ tableId: table.id });
  await table.sitOut();
  await expect(mine).toHaveText([`${MARKUP}OnlineAt a private table`]);

  await bo.friends.invite(playerId, table);
  await expect(page.getByRole("link", { name: /^Go to .Cuisine/ })).toBeVisible();
  await inspect(page, "friends");
  await page.locator("footer select").selectOption("fr");
  await page.getByRole("link", { name: /^Aller à .Cuisine/ }).waitFor();
  await inspect(page, "friends-fr");
  await page.locator("footer select").selectOption("en");

  // The invitation has outlasted two loads, and waits on every screen.
  const notice = page.locator(".invitation");
  await button(page, "Accept").click();
  await expect(mine).toHaveCount(2);
  await page.goto("#/table/beginners");
  await expect(notice).toContainText(/<b>Bo<\/b>. invites you to a poker table/);
  await button(page, "Take a seat").waitFor();
  await inspect(page, "invitation", inSight(button(page, "Go"), button(page, "Take a seat")));
  await button(page, "Go").click();
  await sitDown(page);
  await expect(notice).toBeHidden();
  await expect.poll(() => seenByBo()?.presence?.tables).toMatchObject([{ id: table.id }]);

  const invitations = async () => (await walt.api.friends.getFriends({})).friends?.invitations;
  await button(page, "Table options").click();
  await button(page, "Send an invitation").click();
  await expect(button(page, "Already here")).toBeDisabled();
  await button(page, "Invite").click();
  await button(page, "Invited").waitFor();
  expect(await invitations()).toMatchObject([
    { venue: { game: "holdem", id: table.id }, inviteCode: table.inviteCode },
  ]);
  await inspect(page, "invite");
  await page.keyboard.press("Escape");
  await page.keyboard.press("Escape");

  // From a seat.
  await button(page, /^About/).click();
  await button(page, "Remove from friends").click();
  await inDialog(page, "Remove").click();
  await expect.poll(seenByBo).toBeUndefined();
  await button(page, "Add as a friend").click();
  await expect.poll(() => seenByBo()?.state).toBe(FriendState.REQUEST_RECEIVED);

  // A match, in each direction.
  await page.goto("#/arcade/gomoku");
  await button(page, "Invite a friend").click();
  await button(page, "Send an invitation").click();
  await button(page, "Invite").click();
  await button(page, "Invited").waitFor();
  const [id, inviteCode] = page.url().split("/").slice(-2);
  expect(await invitations()).toMatchObject([{ venue: { game: "arcade", id }, inviteCode }]);
  await page.goto("#/");
  const match = await walt.arcade.create({ gameId: "trio", inviteOnly: true });
  await walt.friends.invite(playerId, match);
  await button(page, "Dismiss the invitation").click();
  await expect(notice).toBeHidden();
  await walt.friends.invite(playerId, match);
  await button(page, "Go").click();
  await expect(button(page, "Join this game")).toBeVisible();

  await page.goto("#/friends");
  await button(page, LONG_NAME).click();
  await button(page, "Block, and end the friendship").click();
  await expect(section(page, "My friends")).toContainText("Nobody yet.");
});

test("tabs share one stream of friends, and another takes it over", async ({
  enter,
  guest,
  server,
}) => {
  const first = await enter();
  const playerId = idOf(await playerOn(first, server));
  const second = await first.context().newPage();
  const streams = new Set<Request>();
  const isStream = (request: Request) => request.url().endsWith("/WatchFriends");
  first
    .context()
    .on("request", (request) => isStream(request) && streams.add(request))
    .on("requestfailed", (request) => streams.delete(request));
  const badge = (page: Page) => page.locator(".badge");
  await (await guest()).friends.request(playerId);
  await expect(badge(first)).toHaveText("1");

  const released = first.waitForEvent("requestfailed", isStream);
  await second.goto("/");
  await released;
  await (await guest()).friends.request(playerId);
  for (const page of [first, second]) await expect(badge(page)).toHaveText("2");
  expect([...streams].map((request) => request.frame().page())).toEqual([second]);

  await second.close();
  await (await guest()).friends.request(playerId);
  await expect(badge(first)).toHaveText("3");
});
