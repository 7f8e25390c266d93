// Each example, from a paste to code that builds.

import { expect } from "@playwright/test";
import { mkdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import {
  PAGE,
  ROOT,
  TOOL,
  download,
  outputPath,
  paste,
  projectFile,
  run,
  slowTable,
  test,
} from "./support";

const EXAMPLES = [
  { table: "docs/tutorial/bench.csv", target: "celsius", learns: false },
  { table: "examples/arduino/bench.csv", target: "grams", learns: true },
  { table: "web/examples/drifting_zero.csv", target: "zero (g)", learns: false, time: "when" },
];
const FORMS = {
  "C header": "probe.h",
  Rust: "probe.rs",
  Arduino: "probe.zip",
};

function buildItsExample(library: string) {
  run("python3", "-m", "zipfile", "--extract", `${library}.zip`, "libraries");
  mkdirSync(outputPath("build"));
  const sketch = `libraries/${library}/examples/${library}_example/${library}_example.ino`;
  const folders = ["-libraries", "libraries", "-build-path", outputPath("build")];
  run(`${ROOT}/examples/arduino/build-for-uno`, ...folders, sketch);
}

for (const { table, target, learns, time } of EXAMPLES) {
  test(`${table} gives the tool's files, and they build`, async ({ page }) => {
    await paste(page, projectFile(table));
    await page.getByLabel("Name", { exact: true }).fill("probe");
    if (learns) await page.getByRole("switch").check();
    const model = await download(page, "Model file", "probe.json");

    mkdirSync(outputPath("tool"));
    const options = time ? ["--time", time] : [];
    run(TOOL, "fit", `${ROOT}/${table}`, "--target", target, ...options, "-o", "tool/probe.json");
    expect(model.toString()).toBe(readFileSync(outputPath("tool/probe.json"), "utf8"));
    const ofTheTool = (file: string) => {
      run(
        TOOL,
        "export",
        "tool/probe.json",
        ...(learns ? ["--learnable"] : []),
        "-o",
        `tool/${file}`,
      );
      return readFileSync(outputPath("tool", file), "latin1");
    };
    for (const [form, file] of Object.entries(FORMS)) {
      expect((await download(page, form, file)).toString("latin1")).toBe(ofTheTool(file));
    }
    await download(page, "ESPHome", "probe_esphome.zip");
    run("python3", "-m", "zipfile", "--extract", "probe_esphome.zip", ".");
    expect(readFileSync(outputPath("probe.yaml"), "latin1")).toBe(ofTheTool("probe.yaml"));
    run("cmp", "probe_esphome.h", "tool/probe_esphome.h");

    // The lines beside the header need only the names that a user would supply.
    await page.getByText("C header").click();
    await expect(page.locator(".usage")).toContainText('#include "probe.h"');
    const [include, ...lines] = (await page.locator(".usage").innerText()).split("\n");
    const body = lines.join("\n").replace(/(read_\w+|now)\(\)|true_\w+/g, "2000");
    const verdict = "return probe_self_test() || !(plus_or_minus > 0 && best == best);";
    writeFileSync(outputPath("main.c"), `${include}\nint main(void) {${body}\n${verdict}}\n`);
    run("gcc", "-std=c99", "-Wall", "-Wextra", "-Werror", "main.c", "-lm", "-o", "main");
    run("./main");

    buildItsExample("probe");
  });
}

test("a name or a cell stays text", async ({ page }) => {
  const [input, target] = ["<img src=x onerror=alert(1)> */ $name\\", '"float", ${y}'];
  const rows = Array.from({ length: 12 }, (_, x) => `${x}\t${2 * x + Math.sin(x * x) / 9}\t<b>n`);
  await paste(page, [`${input}\t"${target.replaceAll('"', '""')}"\tnote`, ...rows].join("\n"));
  await expect(page.locator(".sentence")).toContainText(target);
  await expect(page.locator("svg text").getByText(input)).toBeVisible();
  await expect(page.locator("img, td b")).toHaveCount(0);

  await page.getByRole("switch").check();
  await download(page, "Arduino", "float_y_sensor.zip");
  buildItsExample("float_y_sensor");
});

test("the page is one file of at most 3 MB", () => {
  expect(statSync(PAGE).size).toBeLessThan(3_000_000);
});

test("a table that takes a kernel gives the tool's model too", async ({ page }) => {
  writeFileSync(outputPath("table.csv"), slowTable(60));
  await paste(page, slowTable(60));
  const model = (await download(page, "Model file", "y_sensor.json")).toString();
  run(TOOL, "fit", "table.csv", "--target", "y", "-o", "tool.json");
  expect(model).toContain('"kernel"');
  expect(model).toBe(readFileSync(outputPath("tool.json"), "utf8"));
});
