import { readFileSync } from "node:fs";

import { Casino } from "@croupier/sdk";
import type { Page } from "@playwright/test";

import { button, expect, idOf, playerOn, test } from "../support/fixtures";

async function logIn(page: Page, name: string, password: string): Promise<void> {
  await page.getByLabel("Name").fill(name);
  await page.getByLabel("Password", { exact: true }).fill(password);
  await button(page, "Enter").click();
}

test("a player registers, changes their password and picture, exports and deletes", async ({
  enter,
  server,
}) => {
  const page = await enter();
  const dialog = page.getByRole("dialog");
  await page.goto("#/account");
  await page.getByLabel("Name").fill("Zoë");
  const password = page.getByLabel("Password");
  await password.fill("correct horse");
  await expect(password).toHaveAttribute("type", "password");
  await page.getByLabel("Show what I type").check();
  await expect(password).toHaveAttribute("type", "text");
  await button(page, "Create my account").click();

  await button(page, "Change my password").click();
  await page.getByLabel("Current password").fill("wrong horse");
  await page.getByLabel("New password").fill("battery staple");
  await button(page, "Save").click();
  await expect(dialog.getByRole("alert")).toHaveText("That is not your current password.");
  await page.getByLabel("Current password").fill("correct horse");
  await button(page, "Save").click();
  await expect(page.getByText("Your password is changed.")).toBeVisible();
  const device = new Casino({ url: server.url });
  await device.session.logIn("Zoë", "battery staple");

  await device.api.people.updateProfile({ profile: { metadata: { team: "blue" } } });
  await button(page, "Crown").click();
  await expect(page.locator("header [data-avatar=crown]")).toBeVisible();
  await page.goto("#/leaderboard");
  await expect(page.getByRole("row").locator("[data-avatar=crown]")).toBeVisible();

  await page.goBack();
  const saved = page.waitForEvent("download");
  await button(page, "Export my data").click();
  expect(JSON.parse(readFileSync(await (await saved).path(), "utf8"))).toMatchObject({
    summary: {
      player: { name: "Zoë" },
      profile: { avatarKey: "crown", metadata: { team: "blue" } },
    },
    entries: [{ kind: "ENTRY_KIND_STARTING_GRANT", walletChange: "10000" }],
  });

  await button(page, "Delete my account").click();
  await button(page, "Delete for good").click();
  await expect(dialog.getByRole("alert")).toHaveText("That is not your current password.");
  await page.getByLabel("Password").fill("battery staple");
  await button(page, "Delete for good").click();
  await expect(page.getByText("Your account is deleted.")).toBeVisible();
  await expect(button(page, "Play as a guest")).toBeVisible();
  await expect(page.getByText("You were signed out.")).toBeHidden();
  await expect(device.session.logIn("Zoë", "battery staple")).rejects.toMatchObject({
    reason: "CREDENTIALS_WRONG",
  });
});

test("a reset code lets a player in, and they are told why they were signed out", async ({
  visit,
  guest,
  server,
}) => {
  const device = await guest();
  await device.session.register("Zoë", "correct horse");
  const printed = server.admin("reset-password", "Zoë", "--json");
  const { reset_code: code } = JSON.parse(printed) as { reset_code: string };

  const page = await visit();
  await button(page, "Log in").click();
  await button(page, "I have a reset code").click();
  await page.getByLabel("Reset code").fill("AAAA-AAAA");
  await page.getByLabel("New password").fill("battery staple");
  await button(page, "Set my password").click();
  await expect(page.getByRole("dialog").getByRole("alert")).toContainText("reset code is wrong");
  await page.getByLabel("Reset code").fill(` ${code.toLowerCase()} `);
  await button(page, "Set my password").click();
  await expect(page.getByRole("heading", { name: "Welcome, Zoë" })).toBeVisible();

  await device.session.logIn("Zoë", "battery staple");
  await device.session.logOut({ everywhere: true });
  await expect(page.getByRole("alert")).toHaveText(/^You were signed out\..*another device/);

  await button(page, "Log in").click();
  await logIn(page, " ZOË ", "battery staple");
  await expect(page.getByRole("link", { name: "Wallet: 10,000" })).toBeVisible();
  server.admin("ban", "Zoë", "--reason", "spam");
  await expect(page.getByRole("alert")).toHaveText("You were signed out. This account is banned.");
});

test("logging in from a second tab asks before it leaves a guest behind", async ({
  visit,
  guest,
  server,
}) => {
  await (await guest()).session.register("Zoë", "correct horse");
  const second = await visit();
  await button(second, "Log in").click();
  const first = await second.context().newPage();
  await first.goto("/");
  await button(first, "Play as a guest").click();
  await first.getByRole("navigation", { name: "Menu" }).waitFor();
  const guestId = idOf(await playerOn(first, server));
  await first.close();

  await logIn(second, "Zoë", "correct horse");
  await expect(second.getByRole("dialog")).toContainText("who has 10,000 chips");
  await button(second, "Cancel").click();
  expect(idOf(await playerOn(second, server))).toBe(guestId);

  await button(second, "Log in").click();
  await logIn(second, "Zoë", "wrong horse");
  await button(second, "Log in anyway").click();
  await expect(second.getByRole("dialog").getByRole("alert")).toContainText("password is wrong");
  await button(second, "Cancel").click();
  await logIn(second, "Zoë", "correct horse");
  await button(second, "Log in anyway").click();
  await expect(second.getByRole("heading", { name: "Welcome, Zoë" })).toBeVisible();

  await second.goto("#/account");
  await button(second, "Log out").click();
  await expect(button(second, "Play as a guest")).toBeVisible();
  await expect(second.getByText("You were signed out.")).toBeHidden();
});

test("someone who is blocked can still be reported, and unblocked", async ({
  enter,
  guest,
  server,
}) => {
  const page = await enter();
  const playerId = idOf(await guest());
  const { people } = (await playerOn(page, server)).api;
  await people.blockPlayer({ playerId });
  await page.goto("#/account");
  await button(page, "Report").click();
  await button(page, "Send the report").click();
  await expect(page.getByRole("dialog")).toBeHidden();
  expect(server.admin("reports", "--json")).toContain(playerId);
  await button(page, "Unblock").click();
  await expect(page.getByText("Blocked players")).toBeHidden();
  expect((await people.listBlockedPlayers({})).players).toEqual([]);
});
