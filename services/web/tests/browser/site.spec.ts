import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { build, preview } from "vite";

import { button, expect, test } from "../support/fixtures";
import { aimedAt, examples } from "../support/guide";
import { WEB } from "../support/server";

test("a guest registers, finds their place on the leaderboard, and logs in again", async ({
  enter,
  guest,
  sandbox,
}) => {
  for (let number = 1; number <= 11; number++) {
    const rich = await guest();
    await rich.session.adopt(await sandbox.createPlayer({ chips: BigInt(20_000 + number) }));
    await rich.session.register(`Player ${number}`, "correct horse");
  }
  const page = await enter();
  await page.getByRole("link", { name: /^Leaderboard/ }).click();
  await page.getByRole("link", { name: "Register" }).click();
  await page.getByLabel("Name").fill("Zoë");
  await page.getByLabel("Password").fill("correct horse");
  await button(page, "Create my account").click();
  await button(page, "Log out").click();

  await button(page, "Log in").click();
  await page.getByLabel("Name").fill(" ZOË ");
  await page.getByLabel("Password").fill("wrong horse");
  await button(page, "Enter").click();
  await expect(page.getByRole("alert")).toContainText(/password/);
  await page.getByLabel("Password").fill("correct horse");
  await button(page, "Enter").click();
  await expect(page.getByRole("heading", { name: "Welcome, Zoë" })).toBeVisible();

  await page.goto("#/leaderboard");
  await expect(async () => {
    await page.reload();
    await expect(page.getByText("You are number 12 of 12.")).toBeVisible({ timeout: 3000 });
  }).toPass();
  await button(page, "Show my place").click();
  await expect(page.getByText("Page 2 of 2")).toBeVisible();
  await expect(page.getByRole("row").last()).toHaveText("12Zoë10,000");
});

test("a theme changes the page with no rebuild, and its mistakes are named", async ({
  server,
  enter,
}, info) => {
  const directory = info.outputPath("theme");
  cpSync(join(WEB, "tests/theme"), directory, { recursive: true });
  await server.kill();
  await server.start("--theme-dir", directory);
  const page = await enter();
  await expect(page).toHaveTitle("Harbour Club");
  await expect(page.locator("html")).toHaveCSS("background-color", "rgb(10, 18, 32)");
  await expect(page.locator(".brand img")).toHaveJSProperty("naturalWidth", 64);
  await expect(page.locator(".tile h2")).toHaveText([
    "Card room",
    "Slots",
    "Tic-tac-toe",
    "My limits",
  ]);
  await page.getByRole("link", { name: /Tic-tac-toe/ }).click();
  await button(page, "Play the computer").click();
  await expect(page.locator(".players .mark")).toHaveText(["A", "B"]);

  // As a Windows editor would save it, with a slip in one section.
  const file = join(directory, "theme.json");
  const edited = readFileSync(file, "utf8")
    .replace('"name": "Harbour', '"Name": "Quay')
    .replace("#1b4f8a", "bleu");
  writeFileSync(file, `\uFEFF${edited.replaceAll("\n", "\r\n")}`);
  await page.reload();
  await expect(page.getByText("theme.json: colors.felt is not a colour")).toBeVisible();
  await expect(page).toHaveTitle("Quay Club");
  await expect(page.locator(".players .mark")).toHaveText(["A", "B"]);
});

for (const { heading, code } of examples("html")) {
  test(`the page "${heading}" works from another origin only when CORS allows it`, async ({
    server,
    project: root,
    page,
  }) => {
    writeFileSync(join(root, "index.html"), aimedAt(server.url, code));
    await build({ root, logLevel: "error" });
    const site = await preview({
      root,
      logLevel: "error",
      preview: { host: "127.0.0.1", port: 0 },
    });
    try {
      const origin = site.resolvedUrls?.local[0] ?? "";
      await server.kill();
      await server.start("--allowed-origins", server.url);
      const refused = page.waitForEvent("console", (line) => line.text().includes("CORS policy"));
      await page.goto(origin, { waitUntil: "commit" });
      await refused;
      await expect(page.locator("pre")).toBeEmpty();

      await server.kill();
      await server.start("--allowed-origins", origin);
      await page.reload({ waitUntil: "commit" });
      await button(page, /^(CALL|CHECK)$/).click();
      await expect(page.locator("pre")).toContainText(/Guest \w+ \d+ [2-9TJQKA][cdhs]/);
    } finally {
      await site.close();
    }
  });
}

test("a table says why it has paused, and the mute is remembered", async ({
  enter,
  guest,
  server,
}) => {
  const table = await (await guest()).tables.create({});
  const page = await enter();
  await page.goto(`/#/table/${table.id}`);
  await expect(page.getByText("Waiting for players")).toBeVisible();
  server.admin("maintenance", "on", "--message", "Back at <b>noon</b>");
  await expect(page.getByText("Paused for maintenance. Back at <b>noon</b>")).toBeVisible();

  await button(page, "Mute").click();
  await page.reload();
  await expect(button(page, "Mute")).toHaveAttribute("aria-pressed", "true");
});
