import { toDate, toDuration } from "@croupier/sdk";
import { Scenario } from "@croupier/sdk/sandbox";

import { button, expect, idOf, PHONE, playerOn, test } from "../support/fixtures";
import { inspect } from "../support/inspect";
import { BRISK } from "../support/poker";

test("a French browser gets French, with refusals in its own time zone, until English is chosen", async ({
  visit,
  server,
  sandbox,
}) => {
  const [locale, timeZone] = ["fr-FR", "Asia/Tokyo"];
  const page = await visit(PHONE, { locale, timezoneId: timeZone });
  await page.emulateMedia({ reducedMotion: "reduce" });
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
