import { OverviewService } from "@croupier/sdk/accounts";
import { BotLevel, TableAdminService, TableProblem } from "@croupier/sdk/tables";
import { Stage, TournamentAdminService } from "@croupier/sdk/tournaments";

import { answer, confirm, confirmFinal, link, look, MARKUP, row, test } from "../support/console";
import { button, expect, idOf, inDialog } from "../support/fixtures";
import { betWhenOpen, BLACKJACK, ROULETTE } from "../support/house";
import { BRISK } from "../support/poker";

const DAY = 86_400n;

test("a floor manager watches each game, removes a player and closes a table", async ({
  door: page,
  signIn,
  player,
}) => {
  const name = `${MARKUP}Eve`;
  const [eve, bob] = [await player(name), await player("Bob")];
  const table = await bob.tables.create({
    name: `${MARKUP}Den`,
    seatCount: 3,
    inviteOnly: true,
    pacing: BRISK,
  });
  const where = { tableId: table.id, inviteCode: table.inviteCode };
  await bob.tables.join(where);
  const seat = await eve.tables.join(where);
  await signIn("flo", "tables,support");
  await link(page, "Tables").click();
  await expect(row(page, "Tables", "Den")).toContainText("Invite only");
  await look(page, "tables");
  await link(page, `${MARKUP}Den`).click();
  await expect(page.locator(".seat .card.back")).toHaveCount(4);
  await seat.chat(`Hello ${MARKUP}`);
  await expect(page.getByRole("log")).toContainText(`${name} Hello ${MARKUP}`);
  for (const next of table.turn ? [table, seat] : [seat, table]) {
    await next.until(() => next.turn);
    await next.checkOrCall();
  }
  await expect(page.locator(".board").getByRole("img")).toHaveCount(3);
  await expect(page.locator(".seat").getByRole("img")).toHaveCount(0);
  await look(page, "poker");
  await button(page, `Remove ${name}`).click();
  await confirmFinal(page, "Remove", "Stalling");
  // Her hand is folded when her turn comes.
  if (table.turn) await table.checkOrCall();
  await seat.until(() => !seat.seat);
  await button(page, "Close table").click();
  await confirmFinal(page, "Close table", "Empty");
  await expect(page.getByText("This table has closed.")).toBeVisible();

  const blackjack = await eve.blackjack.join({ tableId: BLACKJACK });
  await page.goto("#/tables/blackjack");
  await link(page, "Brisk").click();
  await expect(row(page, "Seats", name)).toBeVisible();
  // A natural ends a round at once, so it may take several to see one in play.
  while (!blackjack.turn) {
    const roundId = await betWhenOpen(blackjack, 10);
    await blackjack.until(() => blackjack.turn ?? blackjack.round?.roundId !== roundId);
  }
  await expect(page.locator(".bank .card.back")).toHaveCount(1);
  await expect(page.locator(".bank").getByRole("img")).toHaveCount(1);
  await look(page, "blackjack");

  const roulette = await eve.roulette.join({ tableId: ROULETTE });
  await page.goto(`#/tables/roulette/${ROULETTE}`);
  await roulette.until(() => roulette.round);
  await roulette.placeBets([{ spotId: "red", amount: 25 }]);
  await expect(row(page, "Bets", name)).toContainText("Red25");
  await look(page, "roulette");
  await roulette.finishBetting();
  await expect(page.getByRole("log")).toContainText("The ball lands on");
  await button(page, `Remove ${name}`).click();
  await confirmFinal(page, "Remove", "Enough");
  await roulette.until(() => !roulette.seat);
  await page.goto(`#/players/${idOf(eve)}/roulette`);
  await expect(row(page, "Rounds", "Quick wheel")).toContainText("25");
  await look(page, "rounds");

  await link(page, "Overview").click();
  await expect(
    page.getByRole("img", { name: /^Roulette, by day: [+−]25 in 30 days/ }),
  ).toBeVisible();
  await expect(page.getByText("Nothing is stuck")).toBeVisible();

  await link(page, "Switches").click();
  await button(page, "Start maintenance").click();
  await page.getByLabel("What players are told").fill(MARKUP);
  await confirm(page, "Start maintenance");
  // Her round of blackjack has not ended.
  await expect(page.getByRole("status")).toHaveText("Waiting for 1 table to finish.");
  await blackjack.until(({ maintenance }) => maintenance?.message === MARKUP);
  await look(page, "switches");
  await button(page, "End maintenance").click();
  await confirm(page, "End maintenance");
  await blackjack.until(({ maintenance }) => !maintenance);
});

test("a floor manager creates, pauses, resumes and cancels tournaments", async ({
  door: page,
  signIn,
  player,
}) => {
  const tess = await player("Tess");
  await signIn("director", "tables");
  const fill = async (boxes: Record<string, string>) => {
    for (const [label, text] of Object.entries(boxes))
      await page.getByLabel(label, { exact: true }).fill(text);
  };
  await page.goto("#/tournaments/new");
  await page.getByLabel("Invite only").check();
  await page.getByLabel("Make up the field").check();
  await page.getByLabel("Level of the bots").selectOption("1");
  await button(page, "Add a level").click();
  await button(page, "Add a tier").click();
  await fill({ Name: MARKUP, "Seats at a table": "3", "Buy-in": "100", "Fee for the house": "10" });
  await fill({
    "Big blind": "40",
    Minutes: "7.5",
    "Each turn": "600",
    "Percent for each place": "70, 20",
  });
  await button(page, "Review and create").click();
  await expect(page.getByRole("alert")).toContainText("add up to 100");
  await fill({ "Percent for each place": "70% 30%", "Each turn": "601" });
  await button(page, "Review and create").click();
  await expect(page.getByRole("dialog")).toContainText("100 + 10");
  await inDialog(page, "Create").click();
  await expect(page.getByRole("alert")).toContainText(/turn timeout/i);
  await inDialog(page, "Go back").click();
  await look(page, "new-tournament");
  await fill({ "Each turn": "600" });
  await button(page, "Review and create").click();
  await confirm(page, "Create");
  const inviteCode = await page.locator(".secret").innerText();
  await inDialog(page, "Done").click();

  const entered = await tess.tournaments.watchInvite(inviteCode);
  await entered.register();
  expect(entered.get()?.tournament?.settings).toMatchObject({
    ...{ name: MARKUP, buyIn: 100n, fee: 10n, maxEntries: 3, botLevel: BotLevel.BEGINNER },
    levels: [{ smallBlind: 20n, bigBlind: 40n, duration: { seconds: 450n } }],
    payoutTiers: [{ shares: [7000, 3000] }],
  });
  await button(page, "Pause").click();
  await confirm(page, "Pause");
  await expect(page.getByText("Paused by staff")).toBeVisible();
  await button(page, "Resume").click();
  await confirm(page, "Resume");
  await expect(page.getByText("Paused by staff")).toBeHidden();
  await expect(row(page, "Standings", "Playing")).toHaveCount(3);
  await look(page, "tournament");
  await row(page, "Standings", "Tess").getByRole("link").click();
  await button(page, "Sit out Tess").click();
  await confirmFinal(page, "Sit out", "Away");
  await expect(row(page, "Seats", "Tess")).toContainText("Timed out");
  await link(page, "Back").click();
  await button(page, "Cancel tournament").click();
  await confirmFinal(page, "Cancel tournament", "A test");
  await entered.until(({ progress }) => progress?.stage === Stage.CANCELLED);

  await link(page, "Tournaments").click();
  await link(page, "New tournament").click();
  await button(page, "At a set time").click();
  await page.getByLabel("Start time").fill(new Date(Date.now() + 2e8).toISOString().slice(0, 16));
  await page.getByLabel("Repeat as a series").check();
  await fill({ Name: "Nightly", "Levels of late entry": "2", "Guaranteed pool": "5000" });
  await button(page, "Review and create").click();
  await confirm(page, "Create");
  await expect(page.locator("h1")).toHaveText("Nightly");
  await link(page, "Back").click();
  await expect(row(page, "Tournaments", "Nightly")).toContainText(/Taking entriesSeries.*5,000/);
  await look(page, "tournaments");
});

test("the overview charts the take, and lists whatever is stuck", async ({
  door: page,
  signIn,
}) => {
  const today = 20_000n * DAY;
  const time = { seconds: today + 3600n };
  const takes = Array.from({ length: 30 }, (_, day) =>
    ["blackjack", "holdem", "slots"].map((game, index) => ({
      game,
      startTime: { seconds: today - BigInt(29 - day) * DAY },
      take: BigInt((((day * (7 + 4 * index)) % 30) - 5) * 100),
      staked: 40_000n,
    })),
  ).flat();
  await answer(page, OverviewService.method.getOverview, {
    ...{ playersOnline: 12n, chipsInWallets: 9000n, chipsAtTables: 500n, takes, computeTime: time },
    stuckStakes: [
      {
        stake: { tableId: "roulette:roulette-1", playerId: "a1", balance: 75n },
        lastUseTime: time,
      },
    ],
    stuckStakeCount: 3,
  });
  const table = { tableId: "late", settings: { name: MARKUP } };
  await answer(page, TableAdminService.method.checkTables, {
    check: {
      tables: 1,
      stuckTables: [{ table, problem: TableProblem.TIMER_OVERDUE, dueTime: time }],
    },
  });
  const view = (name: string) => ({ tournament: { tournamentId: name, settings: { name } } });
  await answer(page, TournamentAdminService.method.listAllTournaments, {
    tournaments: [
      { view: view("Fine") },
      { view: view("Frozen"), pendingPayments: 2, stuckTime: time },
    ],
  });
  await signIn("watcher", "tables");

  await expect(page.getByText("5 stuck")).toBeVisible();
  await expect(row(page, "What is stuck", "2024")).toHaveText([
    /<img src=x>A timer is overdue/,
    /FrozenPayments are waiting/,
    /75 of a1 at roulette-1/,
  ]);
  await expect(link(page, "roulette-1")).toHaveAttribute("href", "#/tables/roulette/roulette-1");
  await expect(page.locator(".stat", { hasText: "Chips in circulation" })).toContainText("9,500");
  // Each of −500, −400, … 2,400 comes once.
  const chart = page.getByRole("img", { name: /^Blackjack, by day: \+28,500 .*\+2,400.*−500/ });
  await expect(chart.locator("rect.loss")).toHaveCount(5);
  await expect(chart.locator("rect").last()).toHaveAttribute("x", "29.1");
  await look(page, "overview");
  await page.getByText("Show the figures").click();
  await expect(row(page, "The take by day and game", "Slots")).toHaveCount(30);
});
