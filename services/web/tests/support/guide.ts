import { readFileSync } from "node:fs";
import { join } from "node:path";

import { REPOSITORY } from "./server";

export function doc(name: string): string {
  return readFileSync(join(REPOSITORY, "docs", name), "utf8");
}

/** Each example of docs/front-end/sdk.md in one language, with the heading that it is under. */
export function examples(language: string): { heading: string; code: string }[] {
  return doc("front-end/sdk.md")
    .split(/^## /m)
    .flatMap((section) =>
      [...section.matchAll(new RegExp("^```" + language + "\n([^]*?)^```", "gm"))].map(
        ([, code = ""]) => ({
          heading: section.slice(0, section.indexOf("\n")),
          code,
        }),
      ),
    );
}

export function aimedAt(url: string, code: string): string {
  return code.replaceAll("http://127.0.0.1:7777", url);
}
