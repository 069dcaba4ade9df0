import { execFile } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { promisify } from "node:util";

import { expect, test } from "@playwright/test";
import { satisfies } from "semver";

import { guideExamples } from "../support/guide";
import { REPOSITORY, WEB } from "../support/server";

const NOT_IN_A_CLONE = ["node_modules", "dist", "gen", "test-results"];

/** Runs a line as in a user's shell, without the settings that `npm test` passes down. */
function shell(line: string, cwd: string) {
  const own = Object.entries(process.env).filter(
    ([name]) => !/^npm_config_(loglevel|prefix|local_prefix)$/.test(name),
  );
  const env = { ...Object.fromEntries(own), npm_config_prefer_offline: "true" };
  return promisify(execFile)("sh", ["-c", `exec 2>&1; ${line}`], { cwd, env });
}

let home = "";
test.afterAll(() => home && rmSync(home, { recursive: true }));

test("the guide's commands pack the SDK in a fresh clone and install it, with no warning", async () => {
  home = mkdtempSync(join(tmpdir(), "croupier-clone-"));
  const [clone, project] = [join(home, "croupier"), join(home, "project")];
  for (const part of ["buf.yaml", "proto", "services/web"]) {
    const filter = (file: string) => !NOT_IN_A_CLONE.includes(basename(file));
    cpSync(join(REPOSITORY, part), join(clone, part), { recursive: true, filter });
  }
  mkdirSync(project);
  writeFileSync(join(project, "package.json"), "{}");

  const [pack = "", install = ""] = guideExamples("sh")[0]?.code.split("\n") ?? [];
  const packed = await shell(pack, clone);
  const installed = await shell(install.replace("PATH/TO", home), project);
  expect(packed.stdout + installed.stdout).not.toMatch(/warn/i);
  const load = `node -e 'import("@croupier/sdk").then((sdk) => console.log(sdk.Casino.name))'`;
  expect((await shell(load, project)).stdout).toBe("Casino\n");
});

test("every package in the lock file runs on the oldest Node that the guide names", () => {
  const { packages } = JSON.parse(readFileSync(join(WEB, "package-lock.json"), "utf8")) as {
    packages: Record<string, { engines?: { node?: string } }>;
  };
  const tooNew = Object.entries(packages).filter(
    ([, { engines }]) => !satisfies("20.19.0", engines?.node ?? "*"),
  );
  expect(tooNew.map(([name]) => name)).toEqual([]);
});
