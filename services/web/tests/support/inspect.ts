// Checks a screen at each size. Set CROUPIER_TEST_SCREENSHOTS to a directory to keep pictures.

import { join } from "node:path";

import { AxeBuilder } from "@axe-core/playwright";
import { expect, type Page } from "@playwright/test";

import { button, expectFocusKept } from "./fixtures";

const PICTURES = process.env.CROUPIER_TEST_SCREENSHOTS;

/** `text` is the font size in the browser's settings, which is 16 unless the user changes it. */
export const SIZES = {
  narrow: { width: 320, height: 568, text: 16 },
  sideways: { width: 640, height: 320, text: 16 },
  "large-text": { width: 360, height: 640, text: 32 },
  desktop: { width: 1280, height: 800, text: 16 },
};
export type Size = keyof typeof SIZES;

/** Runs in the page. Lists the words that break across lines, and what is cut off at the side. */
function layoutFaults(): string[] {
  const faults = new Set<string>();
  const shown = (element: Element) =>
    element.checkVisibility() && !element.closest(".unseen, [aria-hidden=true], svg, option");
  const cutOff = (box: DOMRect, element: Element): boolean => {
    const outside = (left: number, right: number) => box.left < left - 1 || box.right > right + 1;
    for (let each: Element | null = element; each; each = each.parentElement) {
      const { overflowX, textOverflow, position } = getComputedStyle(each);
      if (textOverflow === "ellipsis" && !each.matches("input, select")) return false;
      const { left, right } = each.getBoundingClientRect();
      if (overflowX !== "visible" && outside(left, right)) return true;
      if (position === "fixed") break;
    }
    return outside(0, innerWidth);
  };
  for (const control of document.querySelectorAll("a, button, input, select")) {
    if (shown(control) && cutOff(control.getBoundingClientRect(), control))
      faults.add(`cut off: ${control.outerHTML.slice(0, 120)}`);
  }
  const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  for (let node = texts.nextNode(); node; node = texts.nextNode()) {
    if (!node.parentElement || !shown(node.parentElement)) continue;
    for (const { 0: word, index } of (node.textContent ?? "").matchAll(/[\p{L}\d]+/gu)) {
      const range = new Range();
      range.setStart(node, index);
      range.setEnd(node, index + word.length);
      if (cutOff(range.getBoundingClientRect(), node.parentElement)) faults.add(`cut off: ${word}`);
      // A long name or a hash has to break somewhere.
      const lines = new Set([...range.getClientRects()].map(({ top }) => top));
      if (lines.size > 1 && word.length <= 12) faults.add(`broken: ${word}`);
    }
  }
  const { scrollWidth, clientWidth } = document.documentElement;
  if (scrollWidth > clientWidth) faults.add(`the page is ${scrollWidth} wide`);
  return [...faults];
}

/** Saves a picture of each screenful. A full-page screenshot would reset the size of the text. */
async function photograph(page: Page, stem: string): Promise<void> {
  const scrollTo = (screenful: number) =>
    page.evaluate((screenful) => {
      const box = document.querySelector("dialog[open]") ?? document.documentElement;
      box.scrollTop = screenful * box.clientHeight;
      return screenful * box.clientHeight < box.scrollHeight;
    }, screenful);
  for (let screenful = 0; await scrollTo(screenful); screenful++)
    await page.screenshot({ path: `${stem}-${screenful + 1}.png` });
  await scrollTo(0);
}

/** Words that any English sentence soon has, and French has not. */
const ENGLISH = /\b(the|you|your|my|of|and|is|are|for|spins?|chips|two|three)\b/i;

async function expectNoEnglish(page: Page, name: string): Promise<void> {
  const tree = await page.locator("body").ariaSnapshot();
  expect.soft(tree.replace(/^\s*- \/url:.*$/gm, ""), name).not.toMatch(ENGLISH);
}

/**
 * At each size, nothing is cut off, no word breaks, and `also` passes. Then axe must find nothing
 * serious, and a French page must hold no English. The page is left at the desktop's size.
 */
export async function inspect(
  page: Page,
  name: string,
  also?: (size: Size) => Promise<void>,
  sizes = Object.keys(SIZES) as Size[],
): Promise<void> {
  await expect(page.locator("main .state .spinner")).toHaveCount(0);
  const browser = await page.context().newCDPSession(page);
  for (const size of sizes) {
    const { text, ...viewport } = SIZES[size];
    await browser.send("Page.setFontSizes", { fontSizes: { standard: text } });
    await page.setViewportSize(viewport);
    await expect(page.locator("html")).toHaveCSS("font-size", `${text}px`);
    expect.soft(await page.evaluate(layoutFaults), `${name}, ${size}`).toEqual([]);
    await also?.(size);
    if (PICTURES) await photograph(page, join(PICTURES, `${name}-${size}`));
  }
  await browser.detach();
  if ((await page.locator("html").getAttribute("lang")) === "fr") await expectNoEnglish(page, name);
  // Loading axe costs as much as running it, so it is loaded once for each page.
  const axeSource = (await page.evaluate(() => "axe" in window)) ? ";" : undefined;
  const { violations } = await new AxeBuilder({ page, axeSource })
    .setLegacyMode()
    .options({ resultTypes: ["violations"] })
    .analyze();
  const serious = violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
  expect.soft(serious, name).toEqual([]);
}

/** Opens a dialog, inspects it and closes it. The focus must then be somewhere. */
export async function inspectDialog(page: Page, opener: string | RegExp, name: string) {
  await button(page, opener).first().click();
  await page.getByRole("dialog").waitFor();
  await inspect(page, name);
  await page.keyboard.press("Escape");
  await expect(page.getByRole("dialog")).toBeHidden();
  await expectFocusKept(page);
}
