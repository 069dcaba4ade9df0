// Runs the packed SDK on the libraries that are React Native's `fetch` and `AbortController`, with no
// `crypto` and no `localStorage`. Chromium is the engine, and stands in for Expo's native modules.

import { writeFileSync } from "node:fs";
import { join } from "node:path";

import type { Casino, CasinoOptions } from "@croupier/sdk";
import type { Page } from "@playwright/test";
import { build } from "vite";

import { expect, test } from "../support/fixtures";
import { aimedAt, guideExamples } from "../support/guide";
import { WEB } from "../support/server";

/** What the bundle of the guide's recipe gives the page. */
declare const app: { casino: Casino; Casino: typeof Casino };
declare const expo: Pick<CasinoOptions, "fetch" | "getRandomValues">;

const LIBRARIES = [
  "whatwg-fetch/dist/fetch.umd.js",
  "abort-controller/dist/abort-controller.umd.js",
];

const RUNTIME = `{
  const real = { fetch, AbortController, crypto, localStorage };
  globalThis.expo = {
    getRandomValues: (bytes) => real.crypto.getRandomValues(bytes),
    fetch: (url, { signal, headers, ...init }) => {
      const call = new real.AbortController();
      signal.addEventListener("abort", () => call.abort());
      return real.fetch.call(window, url, { ...init, headers: [...headers], signal: call.signal });
    },
    getItemAsync: async (key) => real.localStorage.getItem(key),
    setItemAsync: async (key, value) => real.localStorage.setItem(key, value),
    deleteItemAsync: async (key) => real.localStorage.removeItem(key),
  };
  for (const name of ["fetch", "Headers", "Request", "Response"]) window[name] = WHATWGFetch[name];
  for (const name of ["AbortController", "AbortSignal"]) window[name] = AbortControllerShim[name];
  delete window.crypto;
  delete window.localStorage;
}`;

async function bundle(root: string, url: string): Promise<string> {
  const recipe = guideExamples("ts").find(({ heading }) => heading === "React Native");
  const entry = join(root, "app.ts");
  writeFileSync(entry, `${aimedAt(url, recipe?.code ?? "")}\nexport { Casino };`);
  await build({
    root,
    logLevel: "error",
    build: {
      lib: { entry, name: "app", formats: ["iife"], fileName: () => "app.js" },
      rolldownOptions: { external: /^expo/, output: { globals: () => "expo" } },
    },
  });
  return join(root, "dist/app.js");
}

/** Starts the app afresh, on a runtime that also lacks these globals. */
async function launch(page: Page, url: string, path: string, ...lacking: string[]): Promise<void> {
  await page.goto(`${url}/config.json`);
  for (const file of LIBRARIES) await page.addScriptTag({ path: join(WEB, "node_modules", file) });
  const content = RUNTIME + lacking.map((name) => `delete window.${name};`).join("");
  await page.addScriptTag({ content });
  await page.addScriptTag({ path });
}

test.use({ bypassCSP: true });

test("the recipe for React Native plays, proves, resumes and keeps its guest", async ({
  page,
  project,
  server,
  sandbox,
}) => {
  const path = await bundle(project, server.url);
  await launch(page, server.url, path);
  const playerId = await page.evaluate(async () => {
    const player = await app.casino.session.playAsGuest();
    await app.casino.tables.join({ tableId: "beginners" });
    return player.playerId;
  });
  await sandbox.cutStreams({ playerId });
  const checks = await page.evaluate(async () => {
    const { api, slots, tables } = app.casino;
    const table = tables.watch("beginners");
    while (table.lastCheck.get()?.status !== "verified") {
      const before = table.lastCheck.get();
      await table.until(() => table.turn ?? table.lastCheck.get() !== before);
      if (table.turn) await table.checkOrCall();
    }
    const { machines } = await api.slots.listMachines({});
    const statuses = [];
    for (const machine of machines)
      statuses.push((await slots.verify(await slots.spin(machine))).status);
    return statuses;
  });
  expect(checks).toEqual(["verified", "verified"]);

  await launch(page, server.url, path);
  expect(await page.evaluate(() => app.casino.session.resume())).toMatchObject({ playerId });
});

test("without the recipe, the first call says what is missing", async ({
  page,
  project,
  server,
}) => {
  const path = await bundle(project, server.url);
  const failure = (...options: (keyof typeof expo)[]) =>
    page.evaluate(
      ([url, options]) => {
        const given = Object.fromEntries(options.map((name) => [name, expo[name]]));
        // With this much patience, a failure that was retried would never be seen.
        return new app.Casino({ url, patienceMs: Infinity, ...given }).session
          .playAsGuest()
          .catch((error: unknown) => ({ ...(error as object), text: String(error) }));
      },
      [server.url, options] as const,
    );
  const names = (text: RegExp) => ({
    reason: "RUNTIME_UNSUPPORTED",
    text: expect.stringMatching(text),
  });

  await launch(page, server.url, path);
  expect(await failure("fetch")).toMatchObject(names(/no crypto.getRandomValues.*expo-crypto/));
  expect(await failure("getRandomValues")).toMatchObject(
    names(/no fetch that streams.*expo\/fetch/),
  );
  await launch(page, server.url, path, "ReadableStream");
  expect(await failure("fetch", "getRandomValues")).toMatchObject(names(/no ReadableStream/));

  const thrown = page.waitForEvent("pageerror");
  await launch(page, server.url, path, "TextDecoder");
  expect((await thrown).message).toContain("this runtime has no TextDecoder");
});
