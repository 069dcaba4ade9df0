// Fails unless docs/front-end/api.md is what the protos give now.

import { readFileSync } from "node:fs";

if (!readFileSync("gen/api.md").equals(readFileSync("../../../docs/front-end/api.md"))) {
  console.error("docs/front-end/api.md is out of date: run `npm run reference` in services/web");
  process.exit(1);
}
