// Runs every example of the SDK's guides, and of their released versions, against the packed SDK.
// A line that ends in a comment such as `// prints "this"` must print that.

import { execFile } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";

import { expect, test } from "../support/fixtures";
import { aimedAt, examples, guideExamples } from "../support/guide";
import { WEB } from "../support/server";

const run = promisify(execFile);

for (const { heading, code } of examples("js")) {
  test(`the example "${heading}" does what it says`, async ({ server, project }) => {
    writeFileSync(join(project, "example.js"), aimedAt(server.url, code));
    const { stdout } = await run("node", ["example.js"], { cwd: project, timeout: 90_000 });
    const promised = [...code.matchAll(/\/\/ prints "(.*)"$/gm)];
    expect(promised).not.toHaveLength(0);
    for (const [, text] of promised) expect(stdout).toContain(text);
  });
}

test("close() lets a process exit after a garbage collection", async ({ server, project }) => {
  const code = `
    import { Casino } from "@croupier/sdk";
    const casino = new Casino({ url: "${server.url}" });
    await casino.session.playAsGuest();
    await casino.tables.create();
    for (let pass = 0; pass < 3; pass++) await gc({ type: "major", execution: "async" });
    casino.close();
    console.log("closed");`;
  const flags = ["--expose-gc", "--input-type=module", "--eval", code];
  const { stdout } = await run("node", flags, { cwd: project, timeout: 30_000 });
  expect(stdout).toBe("closed\n");
});

test("a hand takes 30 lines or fewer", () => {
  const hand = guideExamples("js").find(({ heading }) => heading === "Play a hand");
  expect(hand?.code.trimEnd().split("\n").length).toBeLessThanOrEqual(30);
});

test("the examples pass strict type checks against the packed declarations", async ({
  project,
}) => {
  const files = examples("js").map(({ code }, index) => {
    writeFileSync(join(project, `${index}.js`), code);
    return `${index}.js`;
  });
  const flags = "--noEmit --strict --checkJs --module nodenext --target es2022".split(" ");
  const checked = run(join(WEB, "node_modules/.bin/tsc"), [...flags, ...files], { cwd: project });
  expect(await checked.catch((error: unknown) => error)).toMatchObject({ stdout: "", stderr: "" });
});
