import { expect, type Locator } from "@playwright/test";

import type { Size } from "./inspect";

/** Each is whole, and has nothing over it. Only large text may make the player scroll to them. */
export function inSight(...all: Locator[]) {
  return async (size: Size) => {
    for (const locator of all) {
      const hidden = await locator.evaluateAll(
        (elements, mayScroll) =>
          elements.length === 0
            ? ["nothing matches"]
            : elements.flatMap((element) => {
                if (mayScroll) element.scrollIntoView({ block: "center" });
                const { left, right, top, bottom } = element.getBoundingClientRect();
                const whole = left >= 0 && top >= 0 && right <= innerWidth && bottom <= innerHeight;
                const over = document.elementFromPoint((left + right) / 2, (top + bottom) / 2);
                return whole && element.contains(over) ? [] : [element.outerHTML.slice(0, 120)];
              }),
        size === "large-text",
      );
      expect.soft(hidden, `${locator.toString()}, ${size}`).toEqual([]);
      await locator.page().evaluate(() => scrollTo(0, 0));
    }
  };
}
