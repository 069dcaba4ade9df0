import { writeFileSync } from "node:fs";

import { toDuration } from "@croupier/sdk";
import type { Page } from "@playwright/test";

import {
  ANIMATED,
  test as base,
  button,
  DESKTOP,
  expect,
  inDialog,
  PHONE,
  playerOn,
} from "../support/fixtures";
import { inSight } from "../support/in-sight";
import { inspect, inspectDialog } from "../support/inspect";
import { present } from "../support/present";
import { Server } from "../support/server";

const WHEELS = ["single-zero", "double-zero", "la-partage"];
/** Only the sandbox's clock ends a window or a pause. */
const TABLES = WHEELS.map(
  (wheel) => `[roulette.${wheel}]\nwheel = "${wheel}"\nbetting_window = "3m"\nround_pause = "1m"\n`,
).join("");

const test = base.extend({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads the pattern.
  server: async ({}, use, info) => {
    const [server, file] = [new Server(), info.outputPath("tables.toml")];
    writeFileSync(file, TABLES);
    await use(await server.start("--house-tables-file", file));
    await server.remove();
  },
});

const spot = (page: Page, spotId: string) => page.locator(`[data-spot="${spotId}"]`);
const status = (page: Page) => page.locator(".roulette-actions").getByRole("status");
const sums = (page: Page) => page.locator(".sums");

/** Seats the page's player with 100 chips, and gives the table as a second device has it. */
async function sit(page: Page, server: Server, wheel: string) {
  const device = await playerOn(page, server);
  const table = await device.roulette.join({ tableId: `roulette-${wheel}`, buyIn: 100n });
  await page.goto(`#/roulette/${table.id}`);
  await page.locator(".sums").waitFor();
  await page.getByRole("toolbar").waitFor();
  return { table, close: () => device.close() };
}

/** Runs in the page. The spots that arrow keys lead to, and those that are on top at their centres. */
function reachable(layout: HTMLElement) {
  const byKeys = new Set([document.activeElement as HTMLElement]);
  for (const from of byKeys) {
    for (const key of ["ArrowUp", "ArrowDown", "ArrowLeft", "ArrowRight"]) {
      from.focus();
      from.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
      byKeys.add(document.activeElement as HTMLElement);
    }
  }
  const buttons = [...layout.querySelectorAll("button")];
  const byPointer = buttons.filter((each) => {
    const { x, y, width, height } = each.getBoundingClientRect();
    return document.elementFromPoint(x + width / 2, y + height / 2) === each;
  });
  const ids = (all: Iterable<HTMLElement>) => [...all].map(({ dataset }) => dataset.spot).sort();
  const names = new Set(buttons.map(({ ariaLabel }) => ariaLabel)).size;
  return { byKeys: ids(byKeys), byPointer: ids(byPointer), names };
}

test("every spot is reached by keyboard and by pointer, upright and wide", async ({
  enter,
  server,
}) => {
  const page = await enter();
  for (const [wheel, count] of [
    ["single-zero", 157],
    ["double-zero", 161],
  ] as const) {
    const { table, close } = await sit(page, server, wheel);
    const { spots, pockets } = await table.layout();
    const all = spots.map(({ spotId }) => spotId).sort();
    await expect(page.locator(".wheel text")).toHaveText(pockets.map(({ label }) => label));
    for (const [size, toTwenty] of [
      [PHONE, "ArrowDown"],
      [DESKTOP, "ArrowRight"],
    ] as const) {
      await page.setViewportSize(size);
      await button(page, "All bets").focus();
      await page.keyboard.press("Tab");
      const found = await page.getByRole("toolbar").evaluate(reachable);
      expect(found).toEqual({ byKeys: all, byPointer: all, names: count });

      // A line's spot lies between its numbers.
      const [split, one, other] = await Promise.all(
        ["17-20", "17", "20"].map(async (spotId) => {
          const { x, y, width, height } = present(
            (await spot(page, spotId).boundingBox()) ?? undefined,
          );
          return x + width / 2 + y + height / 2;
        }),
      );
      expect(split).toBeCloseTo((present(one) + present(other)) / 2, 0);

      await page.keyboard.type("17");
      await page.keyboard.press(toTwenty);
      await page.keyboard.press("Enter");
      await expect(button(page, "Split 17, 20. You: 1.")).toBeFocused();
      await expect(page.locator(".aimed")).toContainText("Pays 17 to 1 · Bet 1–100");
      await page.keyboard.press("u");
      await expect(button(page, "Split 17, 20.")).toBeFocused();
    }
    close();
  }
});

test("bets are placed, taken back, refused and repeated, and getting less back is a loss", async ({
  enter,
  server,
  sandbox,
  guest,
}) => {
  const page = await enter(PHONE, { hasTouch: true });
  const { table, close } = await sit(page, server, "la-partage");
  const tableId = table.id;
  const other = await (await guest()).roulette.join({ tableId });
  await other.placeBets([
    { spotId: "red", amount: 30 },
    { spotId: "8-9-11-12", amount: 5 },
    { spotId: "26", amount: 2 },
  ]);
  await button(page, "Repeat").click();
  await expect(page.getByText("You have no earlier bets to repeat")).toBeVisible();

  // A finger that comes down on 8 and lifts on its corner bets on the corner alone.
  const touch = await page.context().newCDPSession(page);
  for (const [type, spotId] of [
    ["touchStart", "8"],
    ["touchMove", "8-9-11-12"],
  ] as const) {
    const { x, y, width, height } = present((await spot(page, spotId).boundingBox()) ?? undefined);
    const touchPoints = [{ x: x + width / 2, y: y + height / 2 }];
    await touch.send("Input.dispatchTouchEvent", { type, touchPoints });
  }
  await expect(page.locator(".covered")).toHaveText(["8", "9", "11", "12"]);
  await touch.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  await expect(spot(page, "8-9-11-12")).toHaveAccessibleName(
    "Corner 8, 9, 11, 12. You: 1. Others: 5.",
  );
  await expect(sums(page)).toHaveText("Chips 99 Bet 1 Expected loss 0.03");
  await button(page, "Clear").click();
  await expect(sums(page)).toHaveText("Chips 100 Bet 0 Expected loss 0");

  await button(page, "50").click();
  await spot(page, "5").tap();
  await spot(page, "5").tap();
  await expect(
    page.getByText("Number 5: your whole bet there must be from 1 to 50 chips."),
  ).toBeVisible();
  await button(page, "Undo").click();
  await button(page, "25").click();
  await button(page, "All bets").click();
  await page.getByLabel("Kind of bet").selectOption("Even money");
  await page.getByLabel("Where").selectOption("Red");
  await inDialog(page, "Bet 25").click();
  await expect(page.getByRole("dialog").getByRole("status")).toHaveText(
    "Pays 1 to 1 · Bet 1–900 · House edge 1.35%. You: 25. Others: 30.",
  );
  await inspect(page, "roulette-odds");
  await page.keyboard.press("Escape");
  // Zero takes 13 of the 25, once in 37 spins.
  await expect(sums(page)).toHaveText("Chips 75 Bet 25 Expected loss 0.35");
  await expect(page.locator(".toast")).toHaveCount(0);
  await inspect(page, "roulette", inSight(page.locator(".moves button, .closing, .spot.cell")));

  await sandbox.setNextNumber({ tableId, number: 0 });
  await button(page, "Spin now").click();
  await expect(status(page)).toContainText("Waiting for the others");
  await sandbox.advanceClock({ tableId, duration: toDuration(180_000) });
  await expect(status(page)).toHaveText("0. You lose 13.");
  await expect(sums(page)).toHaveText("Chips 87 Bet 25 Returned 12");
  await expect(page.locator(".room .gain")).toHaveCount(0);
  await spot(page, "5").click();
  await expect(page.getByText("Betting is closed until the next round.")).toBeVisible();

  await sandbox.advanceClock({ tableId, duration: toDuration(60_000) });
  await page.setViewportSize(PHONE);
  await expect(status(page)).toHaveText("0. You lose 13. Place your bets.");
  const before = await page.getByRole("toolbar").boundingBox();
  await button(page, "Repeat").click();
  await expect(sums(page)).toHaveText("Chips 62 Bet 25 Expected loss 0.35");
  await spot(page, "31-32-33-34-35-36").hover();
  expect(await page.getByRole("toolbar").boundingBox(), "the layout keeps still").toEqual(before);
  await expect(page.locator(".earlier")).toContainText("say nothing about the next");
  await expect(page.locator(".earlier li [aria-hidden]")).toHaveText(["0"]);
  close();
});

test("nothing tells the result until the ball has landed in its pocket", async ({
  enter,
  server,
  sandbox,
}) => {
  const page = await enter(PHONE, ANIMATED);
  const { table, close } = await sit(page, server, "double-zero");
  await spot(page, "00").click();
  await sandbox.setNextNumber({ tableId: table.id, number: 37 });
  await expect(sums(page)).toHaveText("Chips 99 Bet 1 Expected loss 0.05");

  // Notes whatever the page gives away before the wheel has stopped, however briefly.
  const watch = await page.evaluateHandle(() => {
    const seen = { spun: false, leaks: [] as string[] };
    new MutationObserver(() => {
      const spinning = !!document.querySelector(".spinning");
      seen.spun ||= spinning;
      const told = /135|You win|wins|lands/.exec(document.body.textContent)?.[0];
      const shown = document.querySelector("[data-outcome], .earlier li, .wheel-result")?.outerHTML;
      if (spinning || !seen.spun) seen.leaks.push(...[told ?? [], shown ?? []].flat());
    }).observe(document.body, {
      subtree: true,
      childList: true,
      attributes: true,
      characterData: true,
    });
    return seen;
  });
  await button(page, "Spin now").click();
  await button(page, "Table options").click();
  await inDialog(page, /^Leave/).click();
  await expect(page.getByRole("dialog")).toContainText("Your 135 chips go back");
  await page.keyboard.press("Escape");
  await expect(status(page)).toHaveText("00. You win 35.");
  expect(await watch.jsonValue()).toEqual({ spun: true, leaks: [] });
  await expect(sums(page)).toContainText("Chips 135");

  const nearest = await page.locator(".wheel-ball").evaluate((ball) => {
    const centre = (element: Element) => {
      const { x, y, width, height } = element.getBoundingClientRect();
      return { x: x + width / 2, y: y + height / 2 };
    };
    const away = (label: Element) =>
      Math.hypot(centre(label).x - centre(ball).x, centre(label).y - centre(ball).y);
    return [...document.querySelectorAll(".wheel text")].sort((a, b) => away(a) - away(b))[0]
      ?.textContent;
  });
  expect(nearest).toBe("00");
  close();
});

test("the table fits in French", async ({ visit, server, sandbox }) => {
  const page = await visit(PHONE, { locale: "fr-FR" });
  await button(page, /invité/).click();
  await page.locator(".tile").first().waitFor();
  const { table, close } = await sit(page, server, "double-zero");
  await sandbox.setNextNumber({ tableId: table.id, number: 2 });
  const bets = [
    { spotId: "0-00-2", amount: 1 },
    { spotId: "dozen-3", amount: 20 },
  ];
  await table.placeBets(bets, { finish: true });
  await expect(status(page)).toHaveText("2 noir. Vous perdez 9.");
  await inspect(page, "roulette-fr", inSight(page.locator(".moves button")));
  await inspectDialog(page, "1 joueur", "roulette-players-fr");
  await inspectDialog(page, "Les mises", "roulette-odds-fr");
  close();
});
