import { defineConfig } from "@playwright/test";

export default defineConfig({
  testDir: "tests",
  // A worker mostly waits for frames and answers.
  workers: 3,
  forbidOnly: true,
  timeout: 120_000,
  expect: { timeout: 20_000 },
  reporter: "list",
  use: {
    actionTimeout: 20_000,
    launchOptions: {
      executablePath: process.env.CROUPIER_TEST_CHROMIUM,
      args: ["--disable-gpu", "--disable-quic"],
    },
  },
});
