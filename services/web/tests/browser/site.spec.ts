import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { build, preview } from "vite";

import { button, expect, test } from "../support/fixtures";
import { aimedAt, examples } from "../support/guide";
import { WEB } from "../support/server";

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
  // This colour comes after the bad one.
  await expect(page.locator("html")).toHaveCSS("--accent", "#7fd6ff");

  const menu = [
    { to: "slots/bells" },
    { title: "No destination" },
    { to: " Arcade/Gomoku ", image: 7 },
    { to: "https://example.com/help" },
    { to: "pokre" },
    { to: "arcade/chess" },
    { to: "account", titel: "Me" },
    { to: "arcade" },
  ];
  writeFileSync(file, JSON.stringify({ menu }));
  await page.goto("#/");
  await page.reload();
  await expect(page.locator(".toast.error")).toHaveText(
    /menu\[1\] is left out.*menu\[2\].image must be text.*menu\[4\].to leads nowhere.*no "titel"/,
  );
  await expect(page.locator(".tile h2")).toHaveText([
    ...["Bells and Bars", "Gomoku", "Reflex duel", "Tic-tac-toe", "Trio"],
    ...["example.com", "My account"],
  ]);
});

test("the menu has the games of the games file, and nothing that the casino lacks", async ({
  server,
  enter,
}, info) => {
  const file = info.outputPath("games.toml");
  const rules = 'width = 7\nheight = 6\nin_a_row = 4\nmarks = ["X", "O"]';
  writeFileSync(file, `[grid.four]\nname = "Line of four"\n${rules}\n`);
  await server.kill();
  await server.start("--games-file", file, "--features", "holdem,arcade");
  const page = await enter();
  await expect(page.locator(".tile:has(.art) h2")).toHaveText(["Texas Hold’em", "Line of four"]);
  await page.getByRole("link", { name: "Line of four 4 in a row wins." }).click();
  await button(page, "Play the computer").click();
  await expect(button(page, /empty$/).first()).toBeVisible();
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
  await expect(page.locator(".banner")).toHaveText(
    "Play has stopped for maintenance: Back at <b>noon</b>.",
  );
  await expect(page.getByText("Waiting for players")).toBeHidden();

  await button(page, "Mute").click();
  await page.reload();
  await expect(button(page, "Mute")).toHaveAttribute("aria-pressed", "true");
});
