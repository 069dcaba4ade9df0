import { Casino } from "@croupier/sdk";
import { AbuseKind } from "@croupier/sdk/accounts";
import { ActionKind } from "@croupier/sdk/tables";

import { confirm, confirmFinal, link, look, MARKUP, PASSWORD, row, test } from "../support/console";
import { button, expect, idOf, inDialog } from "../support/fixtures";
import { BRISK } from "../support/poker";

test("support finds a player, grants chips once, and resets a password", async ({
  door: page,
  signIn,
  player,
  shared,
}) => {
  const name = `${MARKUP}Åsa`;
  const asa = await player(name);
  const wallet = async () => (await asa.api.wallet.getBalance({})).balance?.wallet ?? 0n;
  const before = await wallet();
  await signIn("sam", "support,grants");
  await page.getByRole("searchbox").fill(" >ASA ");
  await button(page, "Search").click();
  await link(page, name).waitFor();
  await look(page, "search");
  await link(page, name).click();
  await expect(page.locator("h1")).toHaveText(name);
  await look(page, "profile");

  // The first grant is made, but the page is told that it failed.
  const loseReply: Parameters<typeof page.route>[1] = async (route) => {
    await route.fetch();
    const headers = { "grpc-status": "9", "grpc-message": "lost" };
    await route.fulfill({ headers, contentType: "application/grpc-web+proto" });
  };
  await page.route("**/AdjustChips", loseReply, { times: 1 });
  await button(page, "Grant chips").click();
  await page.getByRole("spinbutton").fill("500");
  await page.getByLabel("Reason").fill("  ");
  await look(page, "grant");
  await inDialog(page, "Grant").click();
  await expect(page.getByRole("alert")).toHaveText("Give a reason.");
  await page.getByLabel("Reason").fill(MARKUP);
  await inDialog(page, "Grant").click();
  await expect(page.getByRole("alert")).toHaveText("Lost.");
  expect(await wallet()).toBe(before + 500n);
  await confirm(page, "Grant");
  expect(await wallet()).toBe(before + 500n);
  await link(page, "Statement").click();
  await expect(row(page, "Statement", "Adjustment")).toHaveText([/<img src=x>\+500/]);
  await look(page, "statement");

  await button(page, "Reset password").click();
  await confirmFinal(page, "Make a reset code", "She wrote in");
  const resetCode = await page.locator(".secret").innerText();
  const device = new Casino({ url: shared.url });
  await device.api.account.resetPassword({ resetCode, newPassword: "another long password" });
  expect((await device.session.logIn(name, "another long password")).playerId).toBe(idOf(asa));
  device.close();
});

test("a moderator follows a flow of chips and a report, and acts on them", async ({
  door: page,
  signIn,
  player,
  shared,
}) => {
  const name = `${MARKUP}Mule`;
  const [mule, boss] = [await player(name), await player("Boss")];
  const table = await boss.tables.create({ name: MARKUP, seatCount: 2, pacing: BRISK });
  await boss.tables.join({ tableId: table.id });
  const seat = await mule.tables.join({ tableId: table.id, inviteCode: table.inviteCode });
  for (let number = 1n; number <= 4n; number++) {
    await table.until(({ hand }) => hand?.number === number && hand.turn);
    if (table.turn) await table.act(ActionKind.RAISE, table.turn.minAmount);
    await seat.until(({ hand }) => hand?.number === number && seat.turn);
    await seat.act(ActionKind.FOLD);
  }
  const words = { comment: `Said ${MARKUP}`, quote: `Buy ${MARKUP}` };
  await boss.api.people.reportPlayer({ playerId: idOf(mule), kind: AbuseKind.SPAM, ...words });
  await expect.poll(() => shared.admin("flows")).toContain("Boss");

  await signIn("mo", "moderation,support");
  await link(page, "Chip flows").click();
  await expect(row(page, "One-way flows", name)).toContainText("Boss");
  await look(page, "flows");
  await link(page, "Replay the largest").click();
  await page.getByRole("slider").press("End");
  await expect(page.getByRole("group", { name: "The player’s seat" }).getByRole("img")).toHaveCount(
    2,
  );
  await expect(page.getByRole("group", { name: "Seat 1" })).toContainText("Boss");
  await expect(page.getByRole("group", { name: "Seat 1" }).getByRole("img")).toHaveCount(0);
  await look(page, "replayer");
  await link(page, "Back").click();
  await expect(row(page, "Poker hands", MARKUP)).toHaveCount(4);
  await look(page, "hands");

  await link(page, "Reports").click();
  const report = page.getByRole("listitem").filter({ hasText: name });
  for (const text of ["Spam", "Boss", words.comment, words.quote])
    await expect(report).toContainText(text);
  await look(page, "reports");
  await button(page, "Mute").click();
  await confirm(page, "Mute");
  await expect(seat.chat("Hello")).rejects.toMatchObject({ reason: "MUTED" });
  await button(page, "Close report").click();
  await confirmFinal(page, "Close report", "Muted for a day");
  await expect(page.getByText("No report is waiting.")).toBeVisible();
  await link(page, "Closed").click();
  await link(page, name).click();

  await button(page, "Lift mute").click();
  await confirm(page, "Lift mute");
  await seat.chat("Hello");
  await button(page, "Rename").click();
  await page.getByLabel("New name").fill("Reformed");
  await confirmFinal(page, "Rename", "Markup in the name");
  await expect(page.locator("h1")).toHaveText("Reformed");

  const device = new Casino({ url: shared.url });
  await button(page, "Ban").click();
  await page.getByLabel("Reason", { exact: true }).fill("Chip dumping");
  await confirm(page, "Ban");
  await expect(device.session.logIn("Reformed", PASSWORD)).rejects.toMatchObject({
    reason: "ACCOUNT_BANNED",
  });
  await button(page, "Lift ban").click();
  await confirm(page, "Lift ban");
  await device.session.logIn("Reformed", PASSWORD);

  await link(page, "Switches").click();
  for (const action of ["Switch chat off", "Switch chat on"]) {
    await button(page, action).click();
    await confirm(page, action);
    expect((await device.api.info.getServerInfo({})).chatEnabled).toBe(action.endsWith("on"));
  }
  device.close();
});
