// The built page as a user opens it, and the tools that judge what it hands over.

import { test as base, expect, type Page } from "@playwright/test";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";

export const ROOT = resolve(import.meta.dirname, "../..");
export const PAGE = resolve(ROOT, "web/dist/index.html");
export const TOOL = resolve(ROOT, "target/debug/picogp");

/** Every test fails if the page throws, complains, or asks for anything beyond itself. */
export const test = base.extend({
  page: async ({ page }, use) => {
    const troubles: string[] = [];
    const url = pathToFileURL(PAGE).href;
    page.on("pageerror", (error) => troubles.push(error.message));
    page.on("console", (message) => troubles.push(message.text()));
    page.on("request", (request) => {
      if (request.url() !== url && !request.url().startsWith("blob:")) troubles.push(request.url());
    });
    await page.goto(url);
    await use(page);
    expect(troubles).toEqual([]);
  },
});

export const projectFile = (path: string) => readFileSync(resolve(ROOT, path), "utf8");

/** In the test's own folder. */
export const outputPath = (...parts: string[]) => test.info().outputPath(...parts);

/** Runs a command there. */
export function run(program: string, ...words: string[]): string {
  return execFileSync(program, words, { cwd: outputPath(), encoding: "utf8", stdio: "pipe" });
}

export async function paste(page: Page, text: string) {
  await page.getByLabel("Paste your readings").evaluate((box, text) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", text);
    box.dispatchEvent(new ClipboardEvent("paste", { clipboardData, cancelable: true }));
  }, text);
}

export async function drop(page: Page, bytes: Buffer) {
  await page.evaluate((base64) => {
    const dataTransfer = new DataTransfer();
    const bytes = Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
    dataTransfer.items.add(new File([bytes], "table"));
    dispatchEvent(new DragEvent("drop", { dataTransfer, cancelable: true }));
  }, bytes.toString("base64"));
}

/** Downloads the code in this form into the test's folder, and returns its bytes. */
export async function download(page: Page, form: string, file: string): Promise<Buffer> {
  await page.getByText(form, { exact: true }).click();
  const started = page.waitForEvent("download");
  await page.getByRole("button", { name: `Download ${file}` }).click();
  await (await started).saveAs(outputPath(file));
  return readFileSync(outputPath(file));
}

export const sentence = (page: Page) => page.locator(".sentence");

/** A wavy surface, which takes long to fit. */
export function slowTable(rows: number): string {
  const row = (index: number) => {
    const [a, b] = [(index * 0.7548777) % 1, (index * 0.5698403) % 1];
    const y = Math.sin(7 * a) * Math.cos(5 * b) + 0.01 * Math.sin(index * index);
    return [a, b, y].map((value) => value.toFixed(5)).join();
  };
  return ["a,b,y", ...Array.from({ length: rows }, (_, index) => row(index))].join("\n");
}
