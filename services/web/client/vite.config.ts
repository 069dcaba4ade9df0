import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";

import { defineConfig, type Plugin } from "vite";

/** Writes a compressed copy of each file, which the server gives to browsers that accept it. */
const gzip: Plugin = {
  name: "gzip",
  writeBundle({ dir = "dist" }, bundle) {
    for (const file of Object.keys(bundle).map((name) => join(dir, name))) {
      writeFileSync(`${file}.gz`, gzipSync(readFileSync(file), { level: 9 }));
    }
  },
};

const casino = process.env.CASINO_URL ?? "http://127.0.0.1:7777";

export default defineConfig({
  base: "./",
  plugins: [gzip],
  build: { chunkSizeWarningLimit: 800 },
  server: { proxy: { "^/(croupier\\.|theme/|config\\.json)": casino } },
});
