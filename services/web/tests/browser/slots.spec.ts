import { execFileSync } from "node:child_process";
import { join } from "node:path";

import { toHex } from "@croupier/sdk";
import { LimitPeriod } from "@croupier/sdk/accounts";

import { ANIMATED, button, expect, idOf, PHONE, playerOn, test } from "../support/fixtures";
import { REPOSITORY } from "../support/server";

test("the reels stop in turn behind a locked button, and the spin verifies", async ({ enter }) => {
  const page = await enter(PHONE, ANIMATED);
  await page.getByRole("link", { name: /^Slots/ }).click();
  await expect(page.getByText("−6.39")).toBeVisible();
  // Each state of the reels, the button and the wallet, as the page goes through them.
  const seen = await page.evaluateHandle(() => {
    const states = new Set<string>();
    const look = () => {
      const reels = [...document.querySelectorAll(".reel")].map((reel) =>
        reel.matches(".turning") ? "~" : "#",
      );
      const locked = document.querySelector(".cabinet button")?.getAttribute("aria-disabled");
      const wallet = document.querySelector(".wallet")?.textContent;
      if (reels.includes("~")) states.add([reels.join(""), locked, wallet].join(" "));
    };
    new MutationObserver(look).observe(document.body, {
      subtree: true,
      attributes: true,
      characterData: true,
    });
    return states;
  });
  await expect(page.getByRole("link", { name: "Wallet: 10,000" })).toBeVisible();
  await button(page, "Spin for 5").click();
  await page.keyboard.press("s");
  await button(page, "Verify").click();
  await button(page, "Change it and verify").click();
  await expect(page.getByText("Spin verified")).toBeVisible();
  await expect(page.locator(".spins li")).toHaveCount(1);
  expect(await seen.evaluate((states) => [...states])).toEqual(
    ["~~~", "#~~", "##~"].map((reels) => `${reels} true Wallet: 10,000`),
  );
});

test("a win is celebrated, a loss is not, and a limit stops the next spin", async ({
  enter,
  server,
  sandbox,
}) => {
  const page = await enter(PHONE);
  const playerId = idOf(await playerOn(page, server));
  await page.goto("#/slots");
  for (const [third, text, lit] of [
    ["cactus", "You lose 10.", 0],
    ["lemon", "You win 772.", 2],
  ] as const) {
    await sandbox.setNextSpin({
      playerId,
      machineId: "classic",
      symbolIds: ["seven", "seven", third],
    });
    await button(page, "Spin for 5").click();
    await expect(page.getByText(text)).toBeVisible();
    await expect(page.locator(".reel.lit")).toHaveCount(lit);
    await expect(page.locator(".cabinet.won")).toHaveCount(lit ? 1 : 0);
  }
  await page.goto("#/report");
  await expect(page.locator(".bars")).toHaveText("Slots, actual+762Slots, expected−12.78");

  await page.goto("#/limits");
  const daily = page.getByRole("region", { name: "Daily loss limit" });
  await daily.getByRole("spinbutton").fill("100");
  await daily.getByRole("button", { name: "Set" }).click();
  await expect(daily).toContainText("All 100 left, plus 762 that you have won");
  await page.goto("#/slots");
  await button(page, "Spin for 5").click();
  await expect(page.locator(".toast.error")).toContainText(/limit/i);
});

test("the seed changes only when asked, and the history pages past refused spins", async ({
  enter,
  server,
}) => {
  const page = await enter();
  const { slots, limits } = (await playerOn(page, server)).api;
  const commitment = async () =>
    toHex((await slots.getSeed({})).seed?.commitment ?? Uint8Array.of());
  const nets = [];
  for (let count = 0; count < 7; count++) {
    nets.unshift((await slots.spin({ machineId: "bells" })).spin?.result?.net);
  }
  // So many that the played spins lie on both sides of the end of a batch.
  await limits.setLossLimit({ period: LimitPeriod.DAY, amount: 0n });
  for (let count = 0; count < 47; count++) {
    await expect(slots.spin({ machineId: "classic" })).rejects.toThrow();
  }
  const first = await commitment();

  await page.goto("#/slots");
  const seed = page.getByRole("region", { name: "My seed" });
  const shown = async () =>
    (await page.locator(".spins b").allTextContents()).map((net) =>
      BigInt(net.replace("−", "-").replace(/[+,]/g, "")),
    );
  await expect(seed).toContainText(`Commitment${first}Used for 54 spins.`);
  await expect.poll(shown).toEqual(nets.slice(0, 5));
  await button(page, "Older").click();
  await expect(page.locator(".spins li")).toHaveCount(2);
  expect(await shown()).toEqual(nets.slice(5));

  await button(page, "Verify").first().click();
  await expect(page.getByRole("dialog")).toContainText("Your seed is revealed");
  await button(page, "Cancel").click();
  expect(await commitment()).toBe(first);
  await button(page, "Change my seed").click();
  await page.getByRole("dialog").getByRole("button", { name: "Change my seed" }).click();
  await expect(seed).toContainText(`Its commitment${first}`);
  const second = await commitment();
  await expect(seed).toContainText(`Commitment${second}Used for 0 spins.`);

  // The old seed's spins can now be checked, and their proof fetched, with no question.
  const proof = page.locator(".spins").getByRole("button", { name: "Download the proof" });
  const [file] = await Promise.all([page.waitForEvent("download"), proof.first().click()]);
  const verifier = [join(REPOSITORY, "docs/verify_spins.py"), await file.path()];
  expect(execFileSync("python3", verifier).toString()).toBe(`54 spins match commitment ${first}\n`);
  await button(page, "Verify").first().click();
  await expect(page.getByText("Spin consistent")).toBeVisible();
  expect(await commitment()).toBe(second);
});

test("a spin with no answer is shown as what it turns out to be", async ({
  enter,
  server,
  sandbox,
}) => {
  const page = await enter();
  const player = await playerOn(page, server);
  const symbolIds = ["seven", "seven", "lemon"];
  await sandbox.setNextSpin({ playerId: idOf(player), machineId: "classic", symbolIds });
  await page.clock.install();
  await page.goto("#/slots");
  await page.getByText("Used for 0 spins.").waitFor();

  for (const [arrives, outcome] of [
    [false, "That spin was not played, and cost you nothing."],
    [true, "Two sevens. You win 772."],
  ] as const) {
    await page.route(/SlotsService\/(Spin|ListSpins)$/, async (route) => {
      if (arrives) await route.fetch();
      await route.abort();
    });
    const lost = page.waitForEvent("requestfailed", (request) => request.url().endsWith("/Spin"));
    await button(page, "Spin for 5").click();
    await lost;
    // Past the SDK's patience.
    await page.clock.fastForward(31_000);
    await expect(page.locator(".outcome")).toContainText("may have been played");
    await expect(button(page, "Spin for 5")).toBeDisabled();
    await page.unrouteAll({ behavior: "wait" });
    await expect(page.locator(".outcome")).toHaveText(outcome);
    await expect(page.locator(".toast.error")).toBeHidden();
  }
  await expect(page.getByRole("link", { name: "Wallet: 10,772" })).toBeVisible();
  expect((await player.api.slots.listSpins({})).spins).toHaveLength(1);
});

test("the wallet keeps up with spins that follow each other at once", async ({
  enter,
  server,
  sandbox,
}) => {
  const page = await enter();
  const playerId = idOf(await playerOn(page, server));
  const symbolIds = ["lemon", "melon", "cherry"];
  await page.route(/SlotsService\/Spin$/, async (route) => {
    await sandbox.setNextSpin({ playerId, machineId: "classic", symbolIds });
    await route.continue();
  });
  await page.goto("#/slots");
  await expect(button(page, "Spin for 5")).toBeEnabled();
  // Presses the moment that the button is free, and reads the wallet while the reels turn.
  const wallets = await page.evaluate(async () => {
    const seen = [];
    const until = async (selector: string) => {
      while (!document.querySelector(selector)) await new Promise((next) => setTimeout(next));
      return document.querySelector<HTMLElement>(selector);
    };
    for (let count = 0; count < 3; count++) {
      (await until(".cabinet button[aria-disabled=false]"))?.click();
      await until(".reel.stopped + .reel.turning");
      seen.push(document.querySelector(".wallet")?.textContent);
    }
    return seen;
  });
  expect(wallets).toEqual(["Wallet: 10,000", "Wallet: 9,995", "Wallet: 9,990"]);
});
