import { toDate, toDuration } from "@croupier/sdk";
import { Scenario } from "@croupier/sdk/sandbox";

import { button, expect, idOf, PHONE, playerOn, test } from "../support/fixtures";
import { inSight } from "../support/in-sight";
import { inspect, inspectDialog } from "../support/inspect";
import { alwaysCall, BRISK } from "../support/poker";

test("a French browser gets French, with refusals in its own time zone, until English is chosen", async ({
  visit,
  server,
  sandbox,
}) => {
  const [locale, timeZone] = ["fr-FR", "Asia/Tokyo"];
  const page = await visit(PHONE, { locale, timezoneId: timeZone });
  await expect(page.locator("html")).toHaveAttribute("lang", "fr");
  await button(page, /invité/).click();
  await expect(page.locator(".wallet")).toHaveText("Portefeuille : 10 000");
  const device = await playerOn(page, server);

  const pacing = { ...BRISK, handPause: toDuration(60_000) };
  const scenario = { scenario: Scenario.ROYAL_FLUSH, playerId: idOf(device), pacing };
  const { tableId } = await sandbox.startScenario(scenario);
  await page.goto(`#/table/${tableId}`);
  await page.getByRole("group", { name: "Votre place" }).waitFor();
  if (await page.getByText("Mélange des cartes").isVisible())
    await sandbox.advanceClock({ tableId, duration: pacing.handPause });
  await expect(page.locator(".caption")).toHaveText("Quinte flush royale");
  await expect(page.getByRole("img", { name: /^as de \S+, dans la main gagnante$/ })).toBeVisible();
  await inspect(page, "table-in-french");

  await device.api.limits.takeBreak({ duration: toDuration(86_400_000) });
  const end = toDate((await device.api.limits.getLimits({})).limits?.breakEndTime);
  const time = end.toLocaleTimeString(locale, { timeZone, timeStyle: "short" });
  await page.goto("#/poker");
  await button(page, "S’asseoir").click();
  await button(page, "S’asseoir avec 200").click();
  await expect(page.getByRole("dialog").getByRole("alert")).toHaveText(
    new RegExp(`^Vous êtes en pause jusqu’au .*${time}\\.$`),
  );
  await page.keyboard.press("Escape");

  await page.getByRole("combobox", { name: "Langue" }).selectOption("English");
  await expect(button(page, "Play now")).toBeVisible();
  await expect(page.locator("html")).toHaveAttribute("lang", "en");
});

test("the games fit in French, and hold no English", async ({ visit, guest, server }) => {
  const [page, rival] = [await visit(PHONE, { locale: "fr-FR" }), await guest()];
  await button(page, /invité/).click();
  await page.locator(".tile").first().waitFor();
  await page.goto("#/poker");
  await button(page, "S’asseoir").waitFor();
  await inspect(page, "lobby-fr");
  await inspectDialog(page, "Ouvrir une table", "new-table-fr");
  await inspectDialog(page, "Jouer", "buy-in-fr");

  const table = await rival.tables.create({ seatCount: 2, allowHints: true, pacing: BRISK });
  await rival.tables.join({ tableId: table.id });
  await (await playerOn(page, server)).api.tables.joinTable({ tableId: table.id });
  const stopCalling = alwaysCall(table);
  await page.goto(`#/table/${table.id}`);
  await button(page, /^Relancer à/).waitFor();
  stopCalling();
  await button(page, "Conseil").click();
  await page.getByRole("list", { name: "Le jeu du maître" }).waitFor();
  await inspect(page, "turn-fr", inSight(page.locator(".moves button")));
  await inspectDialog(page, "Options de la table", "options-fr");
  await button(page, /^Relancer à/).click();
  await page.locator(".advance").waitFor();
  await inspect(page, "in-advance-fr", inSight(page.locator(".advance button")));

  await page.goto("#/arcade/tic-tac-toe");
  await inspect(page, "arcade-lobby-fr");
  await button(page, "Affronter l’ordinateur").click();
  await button(page, "Abandonner").waitFor();
  await inspect(page, "tic-tac-toe-fr", inSight(page.locator(".grid button, .controls button")));
});
