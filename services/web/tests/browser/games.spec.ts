import { Level, Phase } from "@croupier/sdk/arcade";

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

test("two people finish a duel", async ({ enter }) => {
  const [quick, slow] = [await enter(PHONE), await enter()];
  for (const page of [quick, slow]) {
    await page.getByRole("link", { name: /Reflex duel/ }).click();
    await button(page, "Find an opponent").click();
    await button(page, "Ready").click();
  }
  for (const score of ["1", "2", "3"]) {
    await button(quick, /the square$/).click();
    await expect(quick.locator(".players b").first()).toHaveText(score);
  }
  await expect(quick.getByText("You win.")).toBeVisible();
  await expect(slow.getByText(/^.Guest \w+. wins\.$/)).toBeVisible();
});

test("a game of tic-tac-toe is played from the keyboard, and hints hold the expert to a draw", async ({
  enter,
}) => {
  const page = await enter();
  await page.getByRole("link", { name: /Tic-tac-toe/ }).click();
  await button(page, "Expert").click();
  await button(page, "Play the computer").click();
  const headline = page.locator(".headline");
  for (;;) {
    await expect(headline).toHaveText(/Your move|draw|win/);
    if ((await headline.textContent()) !== "Your move.") break;
    await button(page, "Hint").click();
    const suggested = button(page, /suggested$/);
    await expect(suggested).toBeEnabled();
    await suggested.press("ArrowRight");
    await expect(suggested).not.toBeFocused();
    await page.keyboard.press("ArrowLeft");
    await page.keyboard.press("Enter");
    await expect(suggested).toBeHidden();
  }
  await expect(headline).toHaveText("It is a draw.");
  await expect(button(page, /empty$/)).toHaveCount(0);
});

test("slots, the arcade and the poker lobby tell a player of maintenance, in the operator's words", async ({
  enter,
  server,
}) => {
  const page = await enter();
  server.admin("maintenance", "on", "--message", "Back at <b>noon</b>");
  // A server knows of it from its start, and otherwise only within a second.
  await server.kill();
  await server.start();
  const toast = page.locator(".toast.error");
  const notice = "Play has stopped for maintenance: Back at <b>noon</b>.";

  await page.goto("#/slots");
  await button(page, "Spin for 5").click();
  await expect(toast).toHaveText(notice);
  await expect(page.locator(".reel.turning")).toHaveCount(0);

  await page.reload();
  await page.goto("#/arcade/tic-tac-toe");
  await expect(page.locator(".banner")).toHaveText(notice);
  await button(page, "Play the computer").click();
  await expect(toast).toHaveText(notice);

  await page.goto("#/poker");
  await expect(page.locator(".banner")).toHaveText(notice);
  await button(page, "Sit").click();
  await button(page, /^Sit down with/).click();
  await expect(page.getByRole("dialog").getByRole("alert")).toHaveText(notice);
});

test("a double tap on Join, Ready or Rematch gives up nothing, and resigning or leaving asks first", async ({
  enter,
  guest,
}) => {
  const [page, rival] = [await enter(PHONE), await guest()];
  const match = await rival.arcade.create({ gameId: "reflex" });
  await match.setReady();
  await page.goto(`#/match/${match.id}`);
  for (const [first, next] of [
    ["Join this game", "Leave"],
    ["Ready", "Resign"],
  ] as const) {
    const tapped = await tapAsItAppears(page, next);
    await button(page, first).click();
    await tapped();
    await expect(button(page, next)).toBeEnabled();
    await expect(page.getByRole("dialog")).toBeHidden();
    await expectFocusKept(page);
  }

  await button(page, "Resign").click();
  await inDialog(page, "Cancel").click();
  await expect(button(page, "Resign")).toBeFocused();
  expect(match.get()?.phase).toBe(Phase.PLAYING);
  await button(page, "Resign").click();
  await inDialog(page, "Resign").click();
  await match.until(({ phase }) => phase === Phase.ENDED);

  await match.rematch();
  const tapped = await tapAsItAppears(page, "Resign");
  await button(page, "Rematch").click();
  await tapped();
  await button(page, "Leave").click();
  await expect(page.getByRole("dialog")).toHaveText(/^Leave this game\?You lose it/);
  expect(match.get()?.phase).toBe(Phase.PLAYING);
  await inDialog(page, "Leave").click();
  await expect(button(page, "Find an opponent")).toBeVisible();
  await match.until(({ seats }) => seats[1]?.left);
});

test("a private game is found by its code, even when full, and its host keeps the code", async ({
  enter,
  guest,
  server,
}) => {
  const [host, watcher] = [await enter(), await enter()];
  const device = await playerOn(host, server);
  await device.api.arcade.createMatch({
    gameId: "tic-tac-toe",
    computers: [{ level: Level.RANDOM }],
    firstSeat: 2,
  });
  await host.goto("#/arcade/tic-tac-toe");
  await button(host, "Invite a friend").click();
  const inviteCode = await host.locator(".invite code").innerText();
  await host.getByRole("link", { name: "Back", exact: true }).click();
  const rows = host.getByRole("region", { name: "Your games" }).getByRole("listitem");
  await expect(rows).toHaveText([
    new RegExp(`^No opponent yet.*Code ${inviteCode}`),
    /^Against .Easy/,
  ]);
  await host.reload();
  await rows.first().getByRole("link").click();
  await expect(host.locator(".invite code")).toHaveText(inviteCode);

  const match = await (await guest()).arcade.join({ inviteCode });
  await watcher.goto(`#/match/${match.id}/0000000000`);
  await expect(watcher.getByText("it needs the right invite code")).toBeVisible();
  await watcher.getByRole("textbox", { name: "Invite code" }).fill(inviteCode);
  await button(watcher, "Join").click();
  await expect(watcher.getByRole("group", { name: "Board" })).toBeVisible();

  await watcher.goto("#/arcade/tic-tac-toe");
  await watcher.getByRole("textbox", { name: "Invite code" }).fill(inviteCode);
  await button(watcher, "Join").click();
  await expect(watcher.getByText("Every seat is taken, so you are watching.")).toBeVisible();
  await button(watcher, /^About/)
    .first()
    .click();
  await expect(button(watcher, "Report this player")).toBeVisible();
});

test("a player who resigns from a game of three is shown to be out", async ({ enter, guest }) => {
  const [page, first, second] = [await enter(), await guest(), await guest()];
  const match = await first.arcade.create({ gameId: "trio" });
  await second.arcade.join({ matchId: match.id });
  await page.goto(`#/match/${match.id}`);
  await button(page, "Join this game").click();
  await match.until(({ phase }) => phase === Phase.PLAYING);
  await match.resign();
  const out = page
    .getByRole("list", { name: "Players" })
    .getByRole("listitem")
    .filter({ hasText: "Out of this game" });
  await expect(out).toHaveText([new RegExp(first.session.player.get()?.name ?? "?")]);
});
