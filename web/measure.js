// Times the built page from a table of 50 rows to its result, and takes the README's picture. Run `node measure.js`.

import { chromium } from "@playwright/test";
import { execSync } from "node:child_process";
import { performance } from "node:perf_hooks";
import process from "node:process";
import { URL } from "node:url";

const MOST_SECONDS = 3;
const TABLES = {
  "a bent curve": (a) => [a, Math.tanh(2 * a - 1)],
  "a gain that drifts": (a, b) => [a, b, a * (1 + 0.1 * b) + 0.05 * a * a],
  "a wavy surface": (a, b) => [a, b, Math.sin(7 * a) * Math.cos(5 * b)],
};

const executablePath = process.env.CHROMIUM ?? execSync("command -v chromium").toString().trim();
const browser = await chromium.launch({ executablePath });

async function open() {
  const page = await browser.newPage({ viewport: { width: 880, height: 1200 } });
  await page.goto(new URL("dist/index.html", import.meta.url).href);
  return page;
}

for (const [name, cells] of Object.entries(TABLES)) {
  const row = (_, index) => {
    const values = cells((index * 0.7548777) % 1, (index * 0.5698403) % 1);
    values.push(values.pop() + 0.01 * Math.sin(index * index));
    return values.map((value) => value.toFixed(5)).join();
  };
  // The time includes loading the page.
  const [start, page] = [performance.now(), await open()];
  await page.getByLabel("Paste your readings").fill(Array.from({ length: 50 }, row).join("\n"));
  await page.getByRole("button", { name: "Fit" }).click();
  await page.locator(".usage").waitFor();
  const seconds = (performance.now() - start) / 1000;
  process.stdout.write(`50 rows of ${name}: ${seconds.toFixed(1)} s\n`);
  if (seconds > MOST_SECONDS) process.exitCode = 1;
}

const page = await open();
await page.getByRole("button", { name: "A thermistor" }).click();
await page.locator(".usage").waitFor();
await page.screenshot({ path: new URL("../docs/page.png", import.meta.url).pathname });
await browser.close();
