// What a user does between the paste and the download.

import { expect, type Page } from "@playwright/test";
import { readFileSync } from "node:fs";
import { ROOT, drop, paste, sentence, slowTable, test } from "./support";

const button = (page: Page, name: string) => page.getByRole("button", { name });
const role = (page: Page, column: string) => page.getByLabel(`Role of ${column}`);
const errorOf = async (page: Page) => {
  await expect(sentence(page)).toContainText("about");
  return Number(/about ([\d.]+),/.exec(await sentence(page).innerText())?.[1]);
};

test("a reading is left out and taken back, by mouse and by keyboard", async ({ page }) => {
  await button(page, "A thermistor").click();
  const good = await errorOf(page);
  await expect(page.getByRole("listitem")).toHaveText(/^line 21: "celsius" is 43.25/);
  const cross = page.locator('[aria-label="dot"] path').last();
  await cross.hover({ force: true });
  await expect(page.locator("figcaption")).toContainText("Line 21: ohms = ");
  await cross.click({ force: true });
  await expect(page.getByRole("listitem")).toHaveCount(0);
  expect(await errorOf(page)).toBeGreaterThan(2 * good);

  await page.mouse.move(0, 0);
  for (const key of ["ArrowLeft", "Enter"]) await page.getByRole("application").press(key);
  await expect(button(page, "Take back line 2")).toBeVisible();
  await button(page, "Let picogp choose the rows again").click();
  await expect(button(page, "Take back line 21")).toBeVisible();
  expect(await errorOf(page)).toBe(good);
});

test("a typed input gives the prediction", async ({ page }) => {
  await button(page, "A thermistor").click();
  const [ohms, answer] = [page.getByLabel("ohms", { exact: true }).last(), page.locator("output")];
  await ohms.fill("10000");
  await expect(answer).toHaveText(/^celsius is 2(4\.9|5\.0)/);
  await ohms.fill("1e6");
  await expect(answer).toContainText("that is a guess");
  await ohms.fill("warm");
  await expect(answer).toHaveText('"warm" is not a number');
});

test("the roles are guessed, can be changed, and last through a reload", async ({ page }) => {
  const line = (step: number) =>
    `millis:${1000 * step}, grams:${(step * 7) % 50}, raw:${410 * ((step * 7) % 50) + (step % 3)}`;
  await paste(page, Array.from({ length: 30 }, (_, step) => line(step)).join("\n"));
  await expect(sentence(page)).toContainText("Expect grams");
  await expect(role(page, "millis")).toHaveValue("Not used");
  await role(page, "raw").selectOption("Target");
  await expect(sentence(page)).toContainText("Expect raw");
  await page.reload();
  await expect(sentence(page)).toContainText("Expect raw");
  await expect(role(page, "grams")).toHaveValue("Input");

  await button(page, "Start over").click();
  await button(page, "A drifting log").click();
  await expect(role(page, "when")).toHaveValue("Time");
  await expect(page.getByText("repeats every 24.00 h")).toBeVisible();
  await role(page, "air (°C)").selectOption("Not used");
  await expect(page.getByText("none but the time")).toBeVisible();
});

test("an edit that lengthens the header forgets the chosen roles", async ({ page }) => {
  const rows = "\n1,2.1\n2,3.9\n3,6.2\n4,7.9";
  await paste(page, `PKa,raw${rows}`);
  await role(page, "raw").selectOption("Target");
  await expect(sentence(page)).toContainText("Expect raw");
  await page.getByText("Edit the table").click();
  await page.getByLabel("Table", { exact: true }).fill(`PKa,raw counts${rows}`);
  await button(page, "Apply").click();
  await expect(sentence(page)).toContainText("Expect PKa");
});

test("a workbook can be dropped", async ({ page }) => {
  await drop(page, readFileSync(`${ROOT}/cli/tests/tables/bench.xlsx`));
  await expect(page.getByRole("alert")).toContainText('sheet "Readings": line 6');
  await role(page, "volts [V]").selectOption("Target");
  await role(page, "broken").selectOption("Not used");
  await expect(sentence(page)).toContainText("Expect volts [V]");
});

test("bad input gets its cause, and can be mended", async ({ page }) => {
  const alert = page.getByRole("alert");
  await drop(page, Buffer.alloc(3_000_001, "1,2\n"));
  await expect(alert).toContainText("use the desktop tool");
  await drop(page, readFileSync(`${ROOT}/docs/page.png`));
  await expect(alert).toContainText("not a text file");
  await drop(page, Buffer.from("some words\nand some more"));
  await expect(alert).toContainText("no column of numbers");

  await page.getByLabel("Table", { exact: true }).fill("x,y\n1,2.1\n2,ERR\n3,5.9\n4,8.2\n5,9.9");
  await button(page, "Apply").click();
  await expect(alert).toContainText('line 3, column "y": "ERR" is not a number');
  await expect(button(page, "Download")).toHaveCount(0);
  await page.getByLabel("Missing value").fill("ERR");
  await button(page, "Apply").click();
  await expect(sentence(page)).toContainText("Expect y");
  await expect(alert).toHaveCount(0);
});

test("a fit can be cancelled, and an earlier result never stands for it", async ({ page }) => {
  await button(page, "A thermistor").click();
  await expect(sentence(page)).toContainText("celsius");
  await drop(page, Buffer.from(slowTable(100_000)));
  await expect(page.getByText("comparing models")).toBeVisible();
  await expect(page.locator(".sentence, .usage")).toHaveCount(0);
  await button(page, "Cancel").click();
  await expect(page.getByText("The fit was cancelled.")).toBeVisible();
  await expect.poll(() => page.workers().length).toBe(1);

  await button(page, "Fit again").click();
  await expect(button(page, "Cancel")).toBeVisible();
  await drop(page, Buffer.from("volts,lux\n1,2.1\n2,3.9\n3,6.2\n4,7.9"));
  await expect(sentence(page)).toContainText("Expect lux");
});

test("it fits a phone's width", async ({ page }) => {
  await page.setViewportSize({ width: 360, height: 700 });
  await button(page, "A drifting log").click();
  await expect(page.locator(".usage")).toBeVisible();
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
});
