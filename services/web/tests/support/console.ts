// The console's tests share one server. Each makes its own players and keys.

import { create, type DescMethod, type MessageInitShape, toBinary } from "@bufbuild/protobuf";
import { Casino } from "@croupier/sdk";
import { test as base, expect, type Page } from "@playwright/test";

import { button, DESKTOP, inDialog } from "./fixtures";
import { HOUSE_TABLES } from "./house";
import { inspect } from "./inspect";
import { Server } from "./server";

/** What a player might write to attack whoever reads it. */
export const MARKUP = "<img src=x>";
export const PASSWORD = "correct horse battery";

interface Fixtures {
  /** Opens the console's page, on which nobody has signed in. */
  door: Page;
  /** Signs in on that page with a new key, and gives its secret. */
  signIn: (name: string, scopes: string) => Promise<string>;
  /** Registers a player. */
  player: (name: string) => Promise<Casino>;
}

export const test = base.extend<Fixtures, { shared: Server }>({
  shared: [
    // eslint-disable-next-line no-empty-pattern -- Playwright reads the pattern.
    async ({}, use) => {
      const server = await new Server().start(...HOUSE_TABLES, "--register-rate", "off");
      await expect.poll(() => server.consoleUrl).not.toBe("");
      await use(server);
      await server.remove();
    },
    { scope: "worker" },
  ],

  door: async ({ browser, shared }, use) => {
    const context = await browser.newContext({
      viewport: DESKTOP,
      baseURL: shared.consoleUrl,
      reducedMotion: "reduce",
      // The client's parts must speak English here, whatever the browser prefers.
      locale: "fr-FR",
    });
    const page = await context.newPage();
    const faults: string[] = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (line) => {
      if (line.text().includes("Content Security Policy")) faults.push(line.text());
    });
    page.on("response", (response) => {
      const url = response.url();
      if (!url.startsWith(shared.consoleUrl) || !response.ok()) faults.push(`it asked for ${url}`);
      // Each screen may make only the calls that its key opens.
      if (response.headers()["grpc-status"] === "7") faults.push(`it was denied ${url}`);
    });
    await page.goto("/");
    await use(page);
    await context.close();
    expect(faults).toEqual([]);
  },

  signIn: ({ door, shared }, use) =>
    use(async (name, scopes) => {
      const made = shared.admin("keys", "create", name, "--scopes", scopes, "--json");
      const { secret } = JSON.parse(made) as { secret: string };
      await enterKey(door, ` ${secret}\t`);
      await button(door, "Sign out").waitFor();
      return secret;
    }),

  player: async ({ shared }, use) => {
    const casinos: Casino[] = [];
    await use(async (name) => {
      const casino = new Casino({ url: shared.url });
      casinos.push(casino);
      await casino.session.register(name, PASSWORD);
      return casino;
    });
    for (const casino of casinos) casino.close();
  },
});

export async function enterKey(page: Page, key: string): Promise<void> {
  await page.getByLabel("Your key").fill(key);
  await button(page, "Sign in").click();
}

export function link(page: Page, name: string | RegExp) {
  return page.getByRole("link", { name, exact: true });
}

/** The rows of a table that hold `text`. */
export function row(page: Page, table: string, text: string | RegExp) {
  const rows = page.getByRole("table", { name: table, exact: true }).getByRole("row");
  return rows.filter({ hasText: text });
}

/** The screen fits a phone and a desk, axe finds nothing serious, and no text became markup. */
export async function look(page: Page, name: string): Promise<void> {
  await inspect(page, `console-${name}`, undefined, ["narrow", "desktop"]);
  await expect(page.locator("img[src=x]")).toHaveCount(0);
}

/** Goes ahead in the open dialog, and waits until the change is made. */
export async function confirm(page: Page, action: string): Promise<void> {
  await inDialog(page, action).click();
  await expect(inDialog(page, action)).toBeHidden();
}

/** The open dialog must say that it is final, and must go ahead only once it has a reason. */
export async function confirmFinal(page: Page, action: string, reason: string): Promise<void> {
  await expect(page.getByRole("dialog")).toContainText("This cannot be undone.");
  const box = page.getByLabel("Reason", { exact: true });
  await expect(box).toHaveJSProperty("validity.valueMissing", true);
  await box.fill(reason);
  await confirm(page, action);
}

/** Answers a call in the server's place, for a state that a healthy server is never in. */
export async function answer<Method extends DescMethod>(
  page: Page,
  method: Method,
  response: MessageInitShape<Method["output"]>,
): Promise<void> {
  const frame = (flags: number, bytes: Uint8Array) => {
    const head = Buffer.of(flags, 0, 0, 0, 0);
    head.writeUInt32BE(bytes.length, 1);
    return Buffer.concat([head, bytes]);
  };
  const message = toBinary(method.output, create<Method["output"]>(method.output, response));
  const body = Buffer.concat([frame(0, message), frame(0x80, Buffer.from("grpc-status: 0\r\n"))]);
  await page.route(`**/${method.parent.typeName}/${method.name}`, (route) =>
    route.fulfill({ body, contentType: "application/grpc-web+proto" }),
  );
}
