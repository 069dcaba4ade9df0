import { execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

import type { Client } from "@connectrpc/connect";
import { Casino, type CasinoOptions } from "@croupier/sdk";
import { SandboxService } from "@croupier/sdk/sandbox";
import {
  test as base,
  type BrowserContext,
  type BrowserContextOptions,
  expect,
  type Page,
} from "@playwright/test";

import { Server, WEB } from "./server";

export { expect };

export const PHONE = { width: 360, height: 640 };
export const DESKTOP = { width: 1280, height: 800 };
/** Animations are off unless a test asks for them: with no GPU, they take most of the CPU. */
export const ANIMATED = { reducedMotion: "no-preference" } as const;

/** A built client to test in place of the one in the binary, which saves a Rust build. */
const CLIENT = process.env.CROUPIER_TEST_CLIENT;
const POLICY = "content-security-policy";

interface Fixtures {
  server: Server;
  sandbox: Client<typeof SandboxService>;
  /** Makes a client of the SDK, signed in as a guest. */
  guest: (options?: Partial<CasinoOptions>) => Promise<Casino>;
  /** Opens the page in a browser of its own. */
  visit: (viewport?: typeof PHONE, settings?: BrowserContextOptions) => Promise<Page>;
  /** Opens it and plays as a guest. */
  enter: (viewport?: typeof PHONE, settings?: BrowserContextOptions) => Promise<Page>;
}

export const test = base.extend<Fixtures, { project: string }>({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads the pattern.
  server: async ({}, use) => {
    const server = new Server();
    await use(await server.start());
    await server.remove();
  },

  sandbox: ({ server }, use) => use(new Casino({ url: server.url }).client(SandboxService)),

  guest: async ({ server }, use) => {
    const casinos: Casino[] = [];
    await use(async (options = {}) => {
      const casino = new Casino({ url: server.url, ...options } as CasinoOptions);
      casinos.push(casino);
      await casino.session.playAsGuest();
      return casino;
    });
    for (const casino of casinos) casino.close();
  },

  visit: async ({ browser, server }, use) => {
    const contexts: BrowserContext[] = [];
    const faults: string[] = [];
    await use(async (viewport = DESKTOP, settings) => {
      const context = await browser.newContext({
        viewport,
        baseURL: server.url,
        reducedMotion: "reduce",
        ...settings,
      });
      contexts.push(context);
      if (CLIENT) {
        const policy = (await fetch(server.url, { method: "HEAD" })).headers.get(POLICY);
        if (!policy) throw new Error("the server sends no content security policy");
        await context.route(/:\d+\/(assets\/.*|icon\.svg)?$/, (route) => {
          const file = new URL(route.request().url()).pathname.slice(1) || "index.html";
          return route.fulfill({ path: join(CLIENT, file), headers: { [POLICY]: policy } });
        });
      }
      const page = await context.newPage();
      page.on("pageerror", (error) => faults.push(error.message));
      page.on("console", (line) => {
        if (line.text().includes("Content Security Policy")) faults.push(line.text());
      });
      page.on("request", (request) => {
        if (!request.url().startsWith(server.url)) faults.push(`it loaded ${request.url()}`);
      });
      await page.goto("/");
      return page;
    });
    for (const context of contexts) await context.close();
    expect(faults).toEqual([]);
  },

  enter: ({ visit }, use) =>
    use(async (viewport, settings) => {
      const page = await visit(viewport, settings);
      await button(page, "Play as a guest").click();
      await expect(page.getByRole("navigation", { name: "Menu" })).toBeVisible();
      return page;
    }),

  // An empty project outside the checkout, with the packed SDK installed.
  project: [
    // eslint-disable-next-line no-empty-pattern -- Playwright reads the pattern.
    async ({}, use) => {
      const cwd = mkdtempSync(join(tmpdir(), "croupier-project-"));
      const pack = ["pack", "--silent", "--ignore-scripts", "--pack-destination", cwd];
      execFileSync("npm", pack, { cwd: join(WEB, "sdk") });
      const packed = readdirSync(cwd).map((name) => `./${name}`);
      writeFileSync(join(cwd, "package.json"), '{ "type": "module" }');
      execFileSync("npm", ["install", "--silent", "--prefer-offline", ...packed], { cwd });
      await use(cwd);
      rmSync(cwd, { recursive: true });
    },
    { scope: "worker", timeout: 180_000 },
  ],
});

export function button(page: Page, name: string | RegExp) {
  return page.getByRole("button", { name, exact: true });
}

/** A second device for whoever is playing on a page. */
export async function playerOn(page: Page, server: Server): Promise<Casino> {
  const token = await page.evaluate(
    (url) => localStorage.getItem(`croupier:${url}:session`),
    server.url,
  );
  // Reading the token without saving its successor leaves the page's own session good.
  const casino = new Casino({
    url: server.url,
    tokenStore: { load: () => token ?? undefined, save: () => undefined },
  });
  await casino.session.resume();
  return casino;
}

export function idOf(casino: Casino): string {
  return casino.session.player.get()?.playerId ?? "";
}

/** A button of the open dialog. */
export function inDialog(page: Page, name: string | RegExp) {
  return page.getByRole("dialog").getByRole("button", { name, exact: true });
}

/**
 * Plays the second half of a double tap: presses the next button with this text in the instant that
 * it appears, and `key` with it. Call the result to wait until that has happened.
 */
export async function tapAsItAppears(page: Page, text: string, key = "") {
  const watch = await page.evaluateHandle(
    ([text, key]) => {
      const matching = () =>
        [...document.querySelectorAll("button")].filter((each) => each.innerText.startsWith(text));
      const old = matching();
      const tapped = new Promise<void>((resolve) => {
        const observer = new MutationObserver(() => {
          const fresh = matching().find((each) => !old.includes(each) && !each.role);
          if (!fresh) return;
          observer.disconnect();
          setTimeout(() => {
            fresh.click();
            fresh.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
            resolve();
          });
        });
        observer.observe(document.body, { subtree: true, childList: true, characterData: true });
      });
      return { tapped };
    },
    [text, key] as const,
  );
  return () => watch.evaluate(({ tapped }) => tapped);
}

export async function expectFocusKept(page: Page): Promise<void> {
  await expect(page.locator("body :focus")).toHaveCount(1);
}
