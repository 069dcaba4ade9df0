// Reads the catalogue of error reasons, proto/reasons.txt.

import { readFileSync } from "node:fs";

const catalogue = readFileSync(new URL("../../../../proto/reasons.txt", import.meta.url), "utf8");

export const reasons = catalogue
  .split(/\r?\n/)
  .filter((line) => line && !line.startsWith("#"))
  .map((line) => {
    const cells = line.split("|").map((cell) => cell.trim());
    const [name = "", code = "", retry = "", parameters = "", meaning = ""] = cells;
    return { name, code, retry, parameters: parameters.split(" ").filter(Boolean), meaning };
  });
