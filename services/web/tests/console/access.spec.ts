import { ControlService } from "@croupier/sdk/accounts";

import {
  answer,
  confirm,
  confirmFinal,
  enterKey,
  link,
  look,
  MARKUP,
  row,
  test,
} from "../support/console";
import { button, expect, inDialog } from "../support/fixtures";

const ROLES = {
  support: { sections: ["Players"], buttons: ["Reset password"] },
  grants: { sections: ["Players"], buttons: ["Grant chips"] },
  moderation: {
    sections: ["Players", "Reports", "Chip flows", "Switches"],
    buttons: ["Rename", "Mute", "Lift mute", "Ban", "Lift ban"],
    switches: ["Chat"],
  },
  tables: {
    sections: ["Overview", "Tables", "Tournaments", "Switches"],
    switches: ["Maintenance"],
  },
  admin: { sections: ["Switches", "Keys", "Admin log"], switches: ["Upgrade", "Signing key"] },
  events: { sections: [] },
};

test("each scope sees only what it may do", async ({ door: page, signIn, player }) => {
  await player("Zoë / 100%");
  for (const [scope, role] of Object.entries(ROLES)) {
    await signIn(`only-${scope}`, scope);
    const sections = page.getByRole("navigation", { name: "Sections" }).getByRole("link");
    await expect(sections, scope).toHaveText(role.sections);

    await page.goto(`#/players/${encodeURIComponent("Zoë / 100%")}`);
    await expect(page.locator("h1")).toHaveText("buttons" in role ? "Zoë / 100%" : "Not available");
    const buttons = page.getByRole("main").getByRole("button");
    await expect(buttons, scope).toHaveText("buttons" in role ? role.buttons : []);

    await page.goto("#/switches");
    await expect(page.locator("h1")).toHaveText("switches" in role ? "Switches" : "Not available");
    await expect(page.locator("h2"), scope).toHaveText("switches" in role ? role.switches : []);
    await button(page, "Sign out").click();
  }
});

test("a key stays in its tab, and stops working when it is revoked", async ({
  door: page,
  signIn,
  shared,
}) => {
  await enterKey(page, "not-a-key");
  await expect(page.getByRole("alert")).toHaveText("That key is unknown, or has been revoked.");
  await enterKey(page, "ключ");
  await expect(page.getByRole("alert")).toContainText("That is not a key.");
  await look(page, "sign-in");

  const urls: string[] = [];
  page.on("request", (request) => urls.push(request.url()));
  const secret = await signIn("leaver", "moderation");
  await page.reload();
  await link(page, "Reports").waitFor();
  const lasting = await page.context().storageState({ indexedDB: true });
  expect(JSON.stringify([lasting, urls, page.url(), await page.content()])).not.toContain(secret);

  shared.admin("keys", "revoke", "leaver");
  await page.goto("#/reports");
  await expect(page.getByRole("alert")).toContainText("Your key no longer works.");
  expect(await page.evaluate(() => JSON.stringify(sessionStorage))).not.toContain(secret);
});

test("an administrator manages keys and switches, and reads the log", async ({
  door: page,
  signIn,
  player,
}) => {
  await player("Debtor");
  await signIn("root", "admin,grants");
  await link(page, "Players").click();
  await page.getByLabel("Player’s id or registered name").fill(" debtor ");
  await button(page, "Open").click();
  await button(page, "Take chips back").click();
  await page.getByRole("spinbutton").fill("40");
  await confirmFinal(page, "Take back", MARKUP);
  await link(page, "See in the admin log").click();
  await expect(row(page, "Admin log", "root")).toHaveText([/Adjusted chipsDebtor−40<img src=x>$/]);

  await answer(page, ControlService.method.getControls, { controls: { upgradeFinished: false } });
  await link(page, "Switches").click();
  await button(page, "Finish upgrade").click();
  const finishing = page.waitForRequest("**/FinishUpgrade");
  await confirmFinal(page, "Finish upgrade", "All replicas are new");
  expect((await finishing).postData()).toContain("All replicas are new");
  await button(page, "Replace signing key").click();
  await confirmFinal(page, "Replace signing key", "Yearly");

  await link(page, "Keys").click();
  await button(page, "New key").click();
  await page.getByLabel("Name", { exact: true }).fill("Newcomer");
  await page.getByLabel("support:").check();
  await look(page, "new-key");
  await confirm(page, "Create key");
  const secret = await page.locator(".secret").innerText();
  await look(page, "secret");
  await inDialog(page, "Done").click();
  await expect(row(page, "Keys", "newcomer")).toContainText("support");
  await look(page, "keys");

  await link(page, "Admin log").click();
  await expect(row(page, "Admin log", "Replaced the signing key")).toContainText("Yearly");
  await look(page, "log");

  await link(page, "Keys").click();
  await button(page, "Revoke root").click();
  await expect(page.getByRole("dialog")).toContainText("This is your own key");
  await confirmFinal(page, "Revoke", "Handing over");
  await enterKey(page, secret);
  await expect(page.getByRole("banner")).toContainText("newcomer");
});
