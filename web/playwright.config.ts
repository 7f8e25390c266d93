import { defineConfig } from "@playwright/test";

export default defineConfig({
  testDir: "tests",
  reporter: "list",
  workers: 1,
  // The checks share their machine with compilers, and a fit is then many times slower.
  timeout: 180_000,
  expect: { timeout: 90_000 },
  use: { launchOptions: { executablePath: process.env.CHROMIUM } },
});
