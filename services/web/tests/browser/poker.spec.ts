import { toDuration } from "@croupier/sdk";
import { ActionKind } from "@croupier/sdk/tables";

import { ANIMATED, button, expect, PHONE, playerOn, test } from "../support/fixtures";
import { inSight } from "../support/in-sight";
import { inspect } from "../support/inspect";
import { alwaysCall, callDown, CHECK_OR_CALL, headsUp, ownCards, sitDown } from "../support/poker";

const share = new Intl.NumberFormat("en", { style: "percent", maximumFractionDigits: 1 });

test("two people and a bot play to a showdown, and both verify the deal", async ({ enter }) => {
  const [host, friend] = [await enter(), await enter(PHONE, ANIMATED)];
  await host.getByRole("link", { name: /Hold’em/ }).click();
  await button(host, "Open a table").click();
  await host.getByRole("spinbutton", { name: "Bots" }).fill("0");
  await button(host, "Open the table").click();
  await sitDown(host);
  await button(host, "Invite friends").click();
  await friend.goto(host.url());
  await button(friend, "Take a seat").click();
  // The friend sits before the bot, so that their entropy has the whole pause before the deal.
  await sitDown(friend);
  await host.getByRole("combobox", { name: "Level of the bots" }).selectOption("Beginner");
  await button(host, "Add a bot").click();

  await host
    .getByRole("group", { name: /^Seat/ })
    .filter({ hasText: "bot" })
    .getByRole("button")
    .click();
  await expect(host.getByRole("dialog")).toContainText("Level: Beginner.");
  await host.keyboard.press("Escape");

  // Neither person folds, so any hand that both are dealt reaches a showdown.
  const dealtIn = host.locator(".seat .hole");
  await callDown([host, friend], async () => (await dealtIn.count()) === 3);
  const winning = host.getByRole("img", { name: /in the winning hand/ });
  await callDown([host, friend], async () => (await winning.count()) >= 5);
  for (const page of [host, friend]) {
    await expect(page.getByRole("log")).toContainText(/ wins \d+: /);
    await page.getByRole("link", { name: "Replay the last hand: deal verified" }).click();
    await expect(button(page, "Deal verified")).toBeVisible();
  }
  await button(host, "Deal verified").click();
  await expect(host.getByRole("dialog").locator("code")).toHaveText(/^[\da-f]{64}$/);
  await host.keyboard.press("Escape");
  await host.getByRole("slider").press("End");
  await expect(host.getByRole("group", { name: "Community cards" }).getByRole("img")).toHaveCount(
    5,
  );
});

test("a reload, the menu and a crash of the server all keep the seat and the cards", async ({
  enter,
  server,
}) => {
  const page = await enter();
  await page.goto("#/poker");
  await button(page, "Sit").click();
  await sitDown(page);
  await expect(button(page, CHECK_OR_CALL)).toBeVisible();
  const cards = await ownCards(page);
  expect(cards).toHaveLength(2);

  await page.reload();
  await expect.poll(() => ownCards(page)).toEqual(cards);
  await page.keyboard.press("Escape");
  await expect(page.getByRole("link", { name: "Beginners Your turn" })).toBeVisible();
  await page.keyboard.press("Escape");
  await expect.poll(() => ownCards(page)).toEqual(cards);

  await server.kill();
  await expect(page.getByText("Reconnecting")).toBeVisible();
  await server.start();
  await expect(page.getByText("Reconnecting")).toBeHidden();
  expect(await ownCards(page)).toEqual(cards);
  await callDown([page], () => page.getByRole("link", { name: /deal verified/ }).isVisible());
});

test("ten tables are open at once over HTTP/1.1", async ({ enter, server }) => {
  const page = await enter();
  const device = await playerOn(page, server);
  const pacing = {
    botDelay: toDuration(1),
    handPause: toDuration(1),
    turnTimeout: toDuration(600_000),
  };
  for (let number = 1; number <= 10; number++) {
    const settings = { name: `Table ${number}`, botCount: 1, pacing };
    const { table } = await device.api.tables.createTable({ settings });
    await device.api.tables.joinTable({ tableId: table?.tableId });
  }
  const tabs = page.getByRole("navigation", { name: "My tables" });
  await expect(tabs.getByRole("link", { name: /Your turn/ })).toHaveCount(10);
  for (let number = 1; number <= 10; number++) {
    await tabs.getByRole("link", { name: `Table ${number} Your turn` }).click();
    await expect(page.getByRole("heading", { name: `Table ${number}` })).toBeVisible();
    await button(page, CHECK_OR_CALL).click();
    await expect(page.getByRole("log")).toContainText(/Guest \w+\u2069 (calls|checks)/);
  }
  const protocols = await page.evaluate(() =>
    (performance.getEntriesByType("resource") as PerformanceResourceTiming[])
      .filter(({ name }) => name.endsWith("/Act"))
      .map(({ nextHopProtocol }) => nextHopProtocol),
  );
  expect(new Set(protocols)).toEqual(new Set(["http/1.1"]));
});

test("bet sizes, hints and choices in advance reach the table, and its replay is reviewed", async ({
  enter,
  guest,
  server,
}) => {
  const [page, rival] = [await enter(), await guest()];
  const table = await headsUp(page, rival, { allowHints: true });
  await button(page, "Hint").click();
  const { advice } = await (await playerOn(page, server)).api.tables.getHint({ tableId: table.id });
  await expect(page.locator(".advice .share")).toHaveText(
    advice.map(({ frequency }) => share.format(frequency)),
  );
  await expect(page.locator(".advice li").first()).toHaveText(
    /% (Fold|Check|Call 5|Raise to [\d,]+) [A-Z].+\.$/,
  );
  // From either blind, the pot is 20 once the bet of 10 is matched.
  await button(page, "Pot").click();
  await button(page, "Raise to 30").click();
  await table.until(() => table.turn?.callAmount === 20n);

  await page.getByRole("checkbox", { name: "Call any" }).click();
  await expect(page.getByRole("checkbox", { name: "Call any" })).toBeChecked();
  await table.act(ActionKind.RAISE, 100);
  await table.until(({ hand }) => hand?.board.length === 3 && hand.totalPot === 200n);

  alwaysCall(table);
  const replay = page.getByRole("link", { name: /^Replay the last hand/ });
  await callDown([page], () => replay.isVisible());
  await page.route(/ReviewHand$/, (route) => route.fulfill({ status: 404 }), { times: 1 });
  await replay.click();
  await expect(page.getByText("The master’s review did not load.")).toBeVisible();
  await page.getByRole("slider").press("End");
  await expect(page.getByRole("region", { name: "Replay" })).toContainText(/ wins \d+/);
  await button(page, "Try again").click();

  const review = page.getByRole("group", { name: "Your decisions" });
  await expect(review).toContainText("You made 5 decisions");
  await page.keyboard.press("p");
  await expect(review).toContainText("Decision 5 of 5: Check.");
  await page.getByRole("slider").press("Home");
  await button(page, "My next decision").click();
  await expect(review).toContainText(
    /^Decision 1 of 5: Raise to 30\. The master makes this kind of move [\d.]+%/,
  );
  await expect(button(page, "My previous decision")).toBeDisabled();
  await page.keyboard.press("n");
  await expect(review).toContainText("Decision 2 of 5: Call 70.");
  await expect(review.getByRole("listitem").first()).toHaveText(
    /% (Fold|Call 70|Raise to [\d,]+) [A-Z].+\.$/,
  );
  await inspect(page, "review", inSight(page.getByRole("slider")));
});

test("markup in names and chat stays text, and its author can be reported and blocked", async ({
  enter,
  guest,
}) => {
  const [page, rogue] = [await enter(), await guest()];
  const markup = '<img src=x onerror="document.title=1">';
  await rogue.session.register("<b>Bold</b>", "correct horse");
  const table = await rogue.tables.create({ name: "<i>Slanted</i>" });
  await rogue.tables.join({ tableId: table.id });
  await page.goto(`#/table/${table.id}`);
  await expect(page.getByRole("heading", { name: "<i>Slanted</i>" })).toBeVisible();
  await table.chat(markup);
  await expect(page.getByRole("log")).toContainText(`<b>Bold</b> ${markup}`);
  await expect(page.locator("main img")).toHaveCount(0);

  await button(page, "<b>Bold</b>").click();
  await button(page, "Report this message").click();
  await button(page, "Send the report").click();
  await button(page, "<b>Bold</b>").click();
  await button(page, "Block this player").click();
  await expect(page.getByRole("log")).not.toContainText(markup);

  // Their seat is still a way to report them.
  await button(page, /^About .<b>Bold/).click();
  await expect(button(page, "Unblock this player")).toBeVisible();
  await button(page, "Report this player").click();
  await page.getByRole("combobox", { name: "What happened" }).selectOption("Cheating");
  await page.getByRole("textbox", { name: /^Comment/ }).fill("Signals to a friend");
  // Escape leaves the box before it closes the dialog.
  await page.keyboard.press("Escape");
  const sent = page.waitForResponse(/ReportPlayer$/);
  await button(page, "Send the report").click();
  expect((await sent).request().postDataBuffer()?.toString()).toContain("Signals to a friend");
  await expect(page.getByRole("dialog")).toBeHidden();
  await expect(button(page, /^About .<b>Bold/)).toBeFocused();
  await page.goto("#/account");
  await button(page, "Unblock").click();
  await expect(page.getByText("Blocked players")).toBeHidden();
});
