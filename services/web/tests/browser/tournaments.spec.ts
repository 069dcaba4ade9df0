import { toDuration } from "@croupier/sdk";
import { Scenario } from "@croupier/sdk/sandbox";
import type { Page } from "@playwright/test";

import { button, expect, idOf, inDialog, PHONE, playerOn, test } from "../support/fixtures";
import { inSight } from "../support/in-sight";
import { inspect, inspectDialog } from "../support/inspect";
import { BRISK, callDown } from "../support/poker";
import { losingTo, operatorOf, playOn } from "../support/tournaments";

const MARKUP = "<b>Cup</b>";

const link = (page: Page, name: string | RegExp) => page.getByRole("link", { name, exact: true });
const stat = (page: Page, label: string | RegExp) =>
  page.locator(".stat", { has: page.locator("dt", { hasText: label }) }).locator("dd");

test("a player hosts a tournament for a friend, is called to the table and wins", async ({
  enter,
  guest,
  sandbox,
  server,
}) => {
  const [page, friend] = [await enter(), await guest()];
  const device = await playerOn(page, server);
  await friend.friends.request(idOf(device));
  await device.friends.accept(idOf(friend));
  await link(page, /^Tournaments/).click();
  await button(page, "Host a tournament").click();
  await page.getByRole("textbox", { name: "Name" }).fill(MARKUP);
  const bots = page.getByLabel("Fill the empty places with bots");
  await bots.check();
  await page.getByLabel("Seats").fill("2");
  await expect(page.getByLabel("Players")).toHaveAttribute("max", "12");
  await expect(page.getByLabel("Buy-in")).toHaveAttribute("max", "1000");
  await page.getByLabel("Players").fill("2");
  await page.getByLabel("Minutes per level").fill("60");
  await button(page, "Create the tournament").click();
  await expect(page.getByRole("dialog")).toContainText("The tournament would last too long.");
  await bots.uncheck();
  await page.getByLabel("Minutes per level").fill("5");
  await button(page, "Create the tournament").click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText(MARKUP);
  await button(page, "Send an invitation").click();
  await button(page, "Invite").click();
  await button(page, "Invited").waitFor();
  await page.keyboard.press("Escape");
  const [invitation] = (await friend.api.friends.getFriends({})).friends?.invitations ?? [];
  expect(invitation?.venue?.game).toBe("tournament");
  expect(page.url()).toContain(`#/tournament/${invitation?.venue?.id}/${invitation?.inviteCode}`);
  await button(page, "Register").click();
  await expect(page.getByRole("dialog")).toContainText("from 10,000 to 9,900");
  await inDialog(page, "Pay 100").click();
  await button(page, "Unregister").waitFor();

  // The page is reloaded elsewhere, and must still hear of the start.
  await page.goto("#/statement");
  await page.reload();
  await link(page, "Entry to a tournament").waitFor();
  await link(page, `${MARKUP} Registered`).waitFor();
  const rival = await friend.tournaments.register({ inviteCode: invitation?.inviteCode });
  await expect(page.locator(".row.news")).toContainText("The tournament has started");
  await page.locator(".tab.urgent").click();
  await expect(page.locator(".title")).toContainText("Table 1 · 50/100, ante 100");
  await expect(stat(page, "Level 1")).toHaveText(/^[45]:\d\d$/);
  await expect(stat(page, "Next prize")).toHaveText("200 (1st)");
  await expect(page.locator(".news, .free:is(button)")).toHaveCount(0);

  const rivalPlay = playOn(rival, losingTo(idOf(device), sandbox));
  await button(page, "Table options").click();
  await expect(inDialog(page, /Leave|Top/)).toHaveCount(0);
  await inDialog(page, "Sit out, and fold every hand").click();
  await expect(page.locator(".actions")).toContainText("You are away");
  await button(page, "I’m back").click();
  // The rival's last hand stays on the felt after they have left it.
  await callDown([page], () => Promise.resolve(!!rival.result));
  await expect(page.locator(".actions")).toHaveText("You won the tournament!");
  await expect(page.locator(".seat .hole.open")).toHaveCount(2);
  await rivalPlay;
  await expect(page.locator(".placing")).toHaveText(/You won the tournament!.*200 chips/);
  await expect(page.locator(".wallet")).toHaveText("Wallet: 10,100");
  await inspect(page, "tournament-result");

  await link(page, "My hands").click();
  await expect(page.locator(".hands li").first()).toContainText(/Tournament.*tournament chips/);
  await expect(page.locator(".hands :is(.gain, .loss)")).toHaveCount(0);
  await page.goto("#/report");
  await expect(page.locator(".bars")).toContainText("Tournaments, actual+100");
  await page.goto("#/statement");
  await link(page, "Prize or refund from a tournament").waitFor();
  await link(page, "Result of a tournament").click();
  await expect(page.locator(".standings tbody tr")).toHaveText([/^1.*200$/, /^2.*Out$/]);
});

test("a move, a pause, the standings, the bubble and the final table", async ({
  enter,
  sandbox,
  server,
}) => {
  const page = await enter();
  const [device, operator] = [await playerOn(page, server), await operatorOf(server)];
  const start = (scenario: Scenario) =>
    sandbox.startScenario({ scenario, playerId: idOf(device), pacing: BRISK });
  const banner = page.locator(".announcement");
  await page.goto("about:blank");
  const { tournamentId, tableId } = await start(Scenario.TOURNAMENT_MOVE);
  await page.goto(`/#/table/${tableId}`);
  await expect(banner).toHaveText(/^You have been moved to table \d/);
  await page.getByRole("group", { name: "Your seat" }).waitFor();
  await button(page, "Fold").waitFor();
  await inspect(page, "tournament-table", inSight(page.locator(".moves button, .figures dd")));
  await operator.pause(tournamentId);
  await page.reload();
  await expect(banner).toHaveText("Paused by the casino. The clock is stopped.");
  await button(page, "Fold").waitFor();

  await link(page, "Back").click();
  await expect(page.locator(".standings tbody tr")).toHaveCount(10);
  await inspect(page, "tournament-page");
  await button(page, "Next page").click();
  await expect(page.locator(".standings tbody tr")).toHaveCount(8);
  await button(page, "Previous page").click();
  const own = (await device.api.tournaments.getTournament({ tournamentId })).view?.myEntry?.tableId;
  await page.locator(`.standings a:not([href*="${own}"])`).first().click();
  await expect(page.locator(".actions")).toHaveText("You are watching.");
  await expect(page.getByRole("button", { name: /^Sit in/ })).toHaveCount(0);
  // The result is news only once the tournament is off the screen, which is later than `goto` ends.
  await page.goto("#/");
  await page.getByRole("navigation", { name: "Menu" }).waitFor();
  await operator.cancel(tournamentId);
  await expect(page.locator(".row.news")).toContainText(/You finished .* was cancelled/);
  expect(await page.locator(".toasts").textContent()).not.toContain("server failure");

  const final = await start(Scenario.TOURNAMENT_FINAL_TABLE);
  await expect(page.getByText("You have reached the final table.")).toBeVisible();
  await operator.cancel(final.tournamentId);
  const bubble = await start(Scenario.TOURNAMENT_BUBBLE);
  await page.goto(`#/tournament-table/${bubble.tournamentId}`);
  await expect(banner).toContainText("Hand-for-hand");
  await expect(stat(page, "Next prize")).toHaveText("108 (6th)");
});

test("in French: the lobby, an invitation, a refund and a game against bots", async ({
  visit,
  guest,
  server,
}) => {
  const [page, host] = [await visit(PHONE, { locale: "fr-FR" }), await guest()];
  await button(page, /invité/).click();
  await link(page, /^Tournois/).click();
  const device = await playerOn(page, server);
  await link(page, "Sit & Go").waitFor();
  await inspect(page, "tournament-lobby-fr");
  await inspectDialog(page, "Organiser un tournoi", "new-tournament-fr");

  await host.friends.request(idOf(device));
  await device.friends.accept(idOf(host));
  const levels = [
    { bigBlind: 100n, breakDuration: toDuration(60_000) },
    { bigBlind: 2_000_000n, ante: 2_000_000n },
  ];
  const hosted = await host.tournaments.create({ name: "W".repeat(40), levels });
  await host.friends.invite(idOf(device), hosted);
  await button(page, "Y aller").click();
  // The lobby has such buttons too.
  await button(page, "Niveaux").waitFor();
  await button(page, "S’inscrire").click();
  await button(page, "Se désinscrire").click();
  await expect(page.locator(".toast")).toHaveText("Votre inscription est annulée.");
  await button(page, "Niveaux").click();
  await expect(page.locator(".terms")).toContainText("Pause de 1:00");
  await inspect(page, "tournament-levels-fr");
  await button(page, "Règles").click();
  await expect(page.getByText("Il commence dès qu’il a 9 joueurs.")).toBeVisible();

  await page.goto("#/tournaments");
  await button(page, "Affronter des robots").click();
  await page.getByRole("group", { name: "Votre place" }).waitFor();
  await expect(stat(page, "Tapis moyen")).toHaveText(/^3\s[06]00$/);
  await inspect(page, "tournament-table-fr", inSight(page.locator(".figures dd")));
  await page.keyboard.press("Escape");
  await link(page, /^Tournois/).click();
  await button(page, "Les miens").click();
  await link(page, "Aller à ma table").waitFor();
});
