import { button, expect, idOf, PHONE, playerOn, test } from "../support/fixtures";

test("the reels stop in turn behind a locked button, and the spin verifies", async ({ enter }) => {
  const page = await enter();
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
  await expect(daily).toContainText("of 100 left");
  await page.goto("#/slots");
  await button(page, "Spin for 5").click();
  await expect(page.locator(".toast.error")).toContainText(/limit/i);
});

test("two people finish a duel", async ({ enter }) => {
  const [quick, slow] = [await enter(PHONE), await enter()];
  for (const page of [quick, slow]) {
    await page.getByRole("link", { name: /Reflex duel/ }).click();
    await button(page, "Find an opponent").click();
    await button(page, "Ready").click();
  }
  for (const score of ["1", "2", "3"]) {
    await button(quick, /the square$/).click();
    await expect(quick.locator(".players b").first()).toHaveText(score);
  }
  await expect(quick.getByText("You win.")).toBeVisible();
  await expect(slow.getByText(/^Guest \w+ wins\.$/)).toBeVisible();
});

test("a game of tic-tac-toe is played from the keyboard, and hints hold the expert to a draw", async ({
  enter,
}) => {
  const page = await enter();
  await page.getByRole("link", { name: /Tic-tac-toe/ }).click();
  await button(page, "Expert").click();
  await button(page, "Play the computer").click();
  const headline = page.locator(".headline");
  for (;;) {
    await expect(headline).toHaveText(/Your move|draw|win/);
    if ((await headline.textContent()) !== "Your move.") break;
    await button(page, "Hint").click();
    const suggested = button(page, /suggested$/);
    await suggested.press("ArrowRight");
    await expect(suggested).not.toBeFocused();
    await page.keyboard.press("ArrowLeft");
    await page.keyboard.press("Enter");
    await expect(suggested).toBeHidden();
  }
  await expect(headline).toHaveText("It is a draw.");
  await expect(button(page, /empty$/)).toHaveCount(0);
});

test("slots and the arcade tell a player of maintenance, in the operator's words", async ({
  enter,
  server,
}) => {
  const page = await enter();
  server.admin("maintenance", "on", "--message", "Back at <b>noon</b>");
  // A server knows of it from its start, and otherwise only within a second.
  await server.kill();
  await server.start();
  const toast = page.locator(".toast.error");
  const notice = "Play has stopped for maintenance: Back at <b>noon</b>.";

  await page.goto("#/slots");
  await button(page, "Spin for 5").click();
  await expect(toast).toHaveText(notice);
  await expect(page.locator(".reel.turning")).toHaveCount(0);

  await page.reload();
  await page.goto("#/arcade/tic-tac-toe");
  await button(page, "Play the computer").click();
  await expect(toast).toHaveText(notice);
});
