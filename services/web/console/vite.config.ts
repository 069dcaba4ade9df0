import { join } from "node:path";

import { defineConfig, normalizePath, type Plugin } from "vite";

import client from "../client/vite.config.js";

const at = (path: string) => normalizePath(join(import.meta.dirname, path));

/** The client's modules that only suit a player's page, and what its parts get in their place. */
const STAND_INS = new Map([
  [at("../client/src/casino.ts"), at("src/stand-ins/casino.ts")],
  [at("../client/src/theme.ts"), at("src/stand-ins/theme.ts")],
  [at("../client/src/ui/explain.ts"), at("src/stand-ins/explain.ts")],
]);

const standIns: Plugin = {
  name: "stand-ins",
  enforce: "pre",
  async resolveId(source, importer) {
    if (!importer?.startsWith(at("../client/src"))) return;
    return STAND_INS.get((await this.resolve(source, importer))?.id ?? "");
  },
};

export default defineConfig({
  ...client,
  publicDir: at("../client/public"),
  plugins: [standIns, client.plugins],
  // The root tsconfig.json has the same two.
  resolve: { alias: { "@client": at("../client/src"), "@sdk": at("../sdk/dist/src") } },
  server: {
    proxy: { "^/croupier\\.": process.env.CROUPIER_CONSOLE_URL ?? "http://127.0.0.1:7779" },
  },
});
