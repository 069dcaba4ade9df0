// Poker and the arcade at each size of `inspect`, with the longest names allowed.

import { toDuration } from "@croupier/sdk";
import { Scenario } from "@croupier/sdk/sandbox";
import { BotStyle } from "@croupier/sdk/tables";

import { button, expect, idOf, playerOn, test } from "../support/fixtures";
import { inSight } from "../support/in-sight";
import { inspect, inspectDialog, SIZES } from "../support/inspect";
import { alwaysCall, BRISK, CHECK_OR_CALL } from "../support/poker";

const LONG_NAME = "W".repeat(32);

test("the poker screens fit", async ({ enter, guest, server, sandbox }) => {
  const [page, rival] = [await enter(), await guest()];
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
  await inspect(page, "table", inSight(page.locator(".seat, .bet.own"), cards, moves));
  await button(page, "Hint").click();
  await page.locator(".advice").waitFor();
  await inspect(page, "hint", inSight(cards, moves));
  await page.setViewportSize(SIZES.narrow);
  await button(page, /^Chat/).click();
  await inspect(page, "chat", inSight(cards, moves, button(page, "Send")));
  await inspectDialog(page, new RegExp(`^About .${LONG_NAME}`), "neighbour");
  await inspectDialog(page, "Send a gesture", "emotes");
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
  const turn = page.getByRole("link", { name: /Your turn/ });
  await inspect(page, "replay", inSight(page.getByRole("slider"), turn));
  await expect(page).toHaveTitle("Your turn · Croupier");
  await inspectDialog(page, "Deal scripted", "proof");

  // The tabs of two tables and a pending leave take their room from the felt.
  await turn.click();
  await button(page, "Table options").click();
  await button(page, "Leave after this hand").click();
  await button(page, "Stay").waitFor();
  await page.setViewportSize(SIZES.narrow);
  await button(page, /^Chat/).click();
  await inspect(page, "crowded-table", inSight(cards, moves, button(page, "Stay")));
  await page.goto("#/table/none");
  await inspect(page, "no-table");
});

test("the arcade's screens fit", async ({ enter, guest }) => {
  const [page, rival] = [await enter(), await guest()];
  await rival.session.register(LONG_NAME, "correct horse");
  const whole = inSight(page.locator(".grid button"), page.locator(".controls button"));

  await page.goto("#/arcade/reflex");
  await button(page, "Invite a friend").click();
  await button(page, "Ready").click();
  await inspect(page, "duel-invitation", whole);
  const inviteCode = await page.locator(".invite code").innerText();
  await (await rival.arcade.join({ inviteCode })).setReady();
  await button(page, /the square$/).waitFor();
  // A duel leaves no time to scroll, even with large text.
  await inspect(page, "duel", async (size) => {
    await expect.soft(page.locator(".grid"), size).toBeInViewport({ ratio: 1 });
    await whole(size);
  });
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
  await inspectDialog(page, "Resign", "resign");
  await page.goto("#/arcade/gomoku");
  await inspect(page, "arcade-lobby");

  const trio = await rival.arcade.create({ gameId: "trio", firstSeat: 2 });
  await (await guest()).arcade.join({ matchId: trio.id });
  await page.goto(`#/match/${trio.id}`);
  await button(page, "Join this game").click();
  await button(page, "Resign").waitFor();
  await trio.resign();
  await match.resign();
  await page.locator(".news").waitFor();
  await inspect(page, "trio", whole);
});
