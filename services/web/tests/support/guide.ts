import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

import { REPOSITORY } from "./server";

export function doc(name: string): string {
  return readFileSync(join(REPOSITORY, "docs", name), "utf8");
}

interface Example {
  heading: string;
  code: string;
}

const GUIDES = ["front-end/sdk.md", "front-end/tournaments.md"];

/** Each example of the SDK's guides in one language, with the heading that it is under. */
export function guideExamples(language: string): Example[] {
  return GUIDES.flatMap((guide) => doc(guide).split(/^## /m)).flatMap((section) =>
    [...section.matchAll(new RegExp("^```" + language + "\n([^]*?)^```", "gm"))].map(
      ([, code = ""]) => ({
        heading: section.slice(0, section.indexOf("\n")),
        code,
      }),
    ),
  );
}

/** The examples of each released guide, named by their files in tests/stored/programs. */
function releasedExamples(language: string): Example[] {
  const home = join(REPOSITORY, "tests/stored/programs");
  const found = readdirSync(home, { recursive: true, encoding: "utf8" })
    .filter((file) => file.endsWith(`.${language}`))
    .sort()
    .map((file) => ({ heading: file, code: readFileSync(join(home, file), "utf8") }));
  if (found.length === 0) throw new Error(`${home} holds no ${language} example`);
  return found;
}

/** Every released example, and those of today's guide that differ from them. */
export function examples(language: string): Example[] {
  const released = releasedExamples(language);
  const isNew = ({ code }: Example) => released.every((old) => old.code !== code);
  return [...released, ...guideExamples(language).filter(isNew)];
}

export function aimedAt(url: string, code: string): string {
  return code.replaceAll("http://127.0.0.1:7777", url);
}
