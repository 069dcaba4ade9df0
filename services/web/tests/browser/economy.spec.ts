// Bonuses, rake, profiles, ranked boards, and what the operator can switch off.

import { toDuration } from "@croupier/sdk";
import { InfoService, LeaderboardService, LimitPeriod } from "@croupier/sdk/accounts";
import { ActionKind } from "@croupier/sdk/tables";

import { button, expect, idOf, playerOn, test } from "../support/fixtures";
import { inspect } from "../support/inspect";
import { BRISK, callDown, sitDown } from "../support/poker";
import { standIn } from "../support/stand-in";

test("a raked hand shows in the history, the profile and the boards", async ({
  enter,
  guest,
  sandbox,
  server,
}) => {
  await server.kill();
  await server.start("--rake", "5", "--rename-interval", "1h");
  const [page, rival] = [await enter(), await guest()];
  const device = await playerOn(page, server);
  await rival.session.register("Rival", "correct horse");
  await rival.api.people.updateProfile({ profile: { metadata: { vip: "<b>oui</b>" } } });
  server.admin("set-fields", "Rival", "rang=or");

  const pacing = { ...BRISK, handPause: toDuration(60_000) };
  const table = await rival.tables.create({ name: "Duo", seatCount: 2, pacing });
  const tableId = table.id;
  await rival.tables.join({ tableId });
  await sandbox.stackDeck({ tableId, holeCards: { 1: "AsAd", 2: "7c2d" }, board: "AhKc9s5d3h" });
  await page.goto(`#/table/${tableId}`);
  await expect(page.locator(".title")).toContainText("5/10 no-limit · 5% rake");
  await button(page, "Take a seat").click();
  await expect(page.getByRole("dialog")).toContainText("the house takes 5% of each pot");
  await sitDown(page);
  await sandbox.advanceClock({ tableId, duration: pacing.handPause });
  // The winner bets the river, and so shows first whoever has the button.
  for (const kind of [ActionKind.RAISE, ActionKind.CHECK, ActionKind.CHECK, ActionKind.BET]) {
    await callDown([page], () => Promise.resolve(!!table.turn));
    await table.act(kind, kind === ActionKind.CHECK ? 0 : 50);
  }
  await callDown([page], () => Promise.resolve(!!table.get()?.hand?.ended));
  expect(table.get()?.hand?.rake).toBe(10n);
  await expect(page.locator(".pot")).toHaveText("Rake 10");
  await expect(page.getByRole("log")).toContainText("The house takes 10 in rake");
  await inspect(page, "rake");

  const results = async () => (await device.api.reports.getHouseTake({})).take;
  await expect.poll(results).toBe(10n);
  await expect.poll(async () => (await device.api.tables.listHands({})).hands).toHaveLength(1);
  await page.goto("#/hands");
  await page.getByRole("link", { name: /· Rake 10/ }).click();
  await page.getByRole("slider").press("End");
  await expect(page.locator(".actions .status")).toHaveText("The house takes 10 in rake");
  await page.goto("#/report");
  await expect(page.getByText("The house has taken 10 in rake.")).toBeVisible();

  await page.goto("#/account");
  const rename = async (name: string) => {
    await button(page, "Change my name").click();
    await page.getByLabel("New name").fill(name);
    await button(page, "Save").click();
  };
  await rename("Zoë");
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Zoë");
  await expect(page.getByText(/^Your name is changed. You can change it again on/)).toBeVisible();
  await rename("Zed");
  await expect(page.getByRole("alert")).toContainText("cannot change your name again until");
  await inspect(page, "rename");
  await page.keyboard.press("Escape");
  await page.getByRole("link", { name: "See my public profile" }).click();
  await expect(page.getByText("This is what other players see of you.")).toBeVisible();
  await expect(page.locator(".stat dd")).toHaveText(["1", "0", "0 of 1", "0", "100%", "0%"]);

  // The table was a player's, so its result is not ranked.
  const board = { game: "holdem" };
  const rows = async () => (await device.api.leaderboard.listStandings({ board })).standings;
  await expect.poll(rows).toHaveLength(1);
  await page.goto("#/leaderboard");
  await expect(button(page, "Ranked")).toHaveAttribute("aria-pressed", "true");
  await expect(page.getByRole("row").last()).toHaveText("1Rival10,000");
  await button(page, "All results").click();
  await expect(page.getByRole("row").last()).toHaveText("1Rival10,090");

  // No day has ended on a server this young.
  const day = (number: number) => ({ seconds: BigInt(number * 86_400) });
  const winners = [{ rank: 1n, playerId: idOf(rival), name: "W".repeat(32), score: 1_234_567n }];
  await standIn(page, LeaderboardService.method.listPastPeriods, {
    periods: [
      { startTime: day(20_001), endTime: day(20_002), winners },
      { startTime: day(20_000), endTime: day(20_001) },
    ],
  });
  await page.locator("footer select").selectOption("fr");
  await button(page, "Hold’em").click();
  await button(page, "Aujourd’hui").click();
  await expect(page.locator(".past h3")).toHaveText(["5 oct. 2024", "4 oct. 2024"]);
  await inspect(page, "past-days-fr");
  await button(page, "Tout le classement").click();
  await expect(page.getByRole("heading", { name: /^Classement final.*5 oct/ })).toBeFocused();
  await expect(page.getByText("Personne ne figure")).toBeVisible();
  await button(page, "Revenir au présent").click();

  await button(page, "Rival").click();
  await button(page, "Ajouter en ami").click();
  await button(page, "Annuler ma demande").waitFor();
  await inspect(page, "person-fr");
  await page.getByRole("link", { name: "Voir son profil" }).click();
  const record = ["1", "1", "1 sur 1", "190", /^100\s%$/, /^100\s%$/, "Brelan d’as"];
  await expect(page.locator(".stat dd")).toHaveText(record);
  const facts = (name: string) => page.getByRole("region", { name }).locator(".facts");
  await expect(facts("Selon le casino")).toHaveText("rangor");
  await expect(facts("Écrit par le joueur")).toHaveText("vip<b>oui</b>");
  await inspect(page, "profile-fr");
});

test("bonuses are offered when they are due, and nothing that is switched off is", async ({
  enter,
  sandbox,
  server,
}) => {
  const page = await enter();
  await expect(page.getByRole("list", { name: "Free chips" })).toBeHidden();
  const device = await playerOn(page, server);
  const playerId = idOf(device);
  const restart = async (...flags: string[]) => {
    await server.kill();
    await server.start(...flags);
    await page.reload();
  };
  await device.api.limits.setLossLimit({ period: LimitPeriod.DAY, amount: 9000n });
  const symbolIds = ["cherry", "cherry", "cherry"];
  await sandbox.setNextSpin({ playerId, machineId: "classic", symbolIds });
  const won = (await device.api.slots.spin({ machineId: "classic" })).spin?.result?.net ?? 0n;
  await page.goto("#/limits");
  await expect(page.getByText(`All 9,000 left, plus ${won} that you have won`)).toBeVisible();
  server.admin("take", playerId, String(10_000n + won), "--reason", "test");

  await page.goto("#/");
  await restart(
    ...["--daily-bonus", "500", "--rescue-chips", "200", "--player-table-max-big-blind", "6"],
    ...["--disable", "renaming,player-table-bots,listed-player-tables,slots,roulette,tournament"],
  );
  const bonuses = page.getByRole("list", { name: "Free chips" }).getByRole("listitem");
  await button(page, "Take 200").click();
  await expect(bonuses.last()).toContainText("Taken today.");
  await inspect(page, "bonuses");
  await button(page, "Take 500").click();
  await expect(page.locator(".wallet")).toHaveText("Wallet: 700");
  await expect(page.getByRole("link", { name: /^Slots/ })).toBeHidden();
  await expect(page.getByRole("link", { name: /^Tournaments/ })).toBeHidden();
  await page.goto("#/tournaments");
  await expect(page.getByText("This casino does not offer that")).toBeVisible();
  await page.goto("#/statement");
  await expect(page.locator(".entries li")).toContainText(["Daily bonus+500", "Rescue chips+200"]);
  await page.goto("#/slots");
  await expect(page.getByText("This casino does not offer that")).toBeVisible();
  await page.goto("#/account");
  await page.getByRole("link", { name: "See my public profile" }).waitFor();
  await expect(button(page, "Change my name")).toBeHidden();

  await page.goto("#/poker");
  await button(page, "Open a table").click();
  await expect(page.getByRole("spinbutton")).toHaveCount(2);
  await expect(page.getByRole("spinbutton", { name: "Big blind" })).toHaveAttribute("max", "6");
  await button(page, "Open the table").click();
  await expect(page.getByRole("dialog")).toContainText("3/6 no-limit");
  await page.keyboard.press("Escape");
  await button(page, "Table options").click();
  await expect(page.locator(".invite code")).toBeVisible();
  await expect(button(page, "Add a bot")).toBeHidden();

  // In the middle of an upgrade.
  const info = await device.api.info.getServerInfo({});
  await standIn(page, InfoService.method.getServerInfo, { ...info, upgradeFinished: false });
  await page.goto("#/");
  await page.reload();
  await page.getByRole("link", { name: /^Leaderboard/ }).waitFor();
  await expect(page.getByRole("link", { name: /^Friends/ })).toHaveCount(0);
  await expect(bonuses).toHaveCount(0);
  await page.goto("#/leaderboard");
  await expect(page.locator(".segments button")).toHaveText(["Net worth", "Hold’em", "Blackjack"]);
  await page.unrouteAll();

  await page.goto("#/poker");
  await restart("--disable", "guests,password-sign-up,player-tables");
  await button(page, "Play now").waitFor();
  await expect(button(page, "Open a table")).toBeHidden();
  await page.evaluate(() => localStorage.clear());
  await page.reload();
  await expect(page.locator(".welcome button")).toHaveText(["Log in"]);
});
