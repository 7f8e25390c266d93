// Turns picogp's panels into SVG.

import * as Plot from "@observablehq/plot";
import type { Axis, Chart, Panel, Reading } from "../generated/picogp_binding";

/** The heights in pixels of the first panel and of each further one. */
const [TALL, SHORT] = [300, 130];
/** Below the last panel there is room for the axis. */
const AXIS_HEIGHT = 32;
/** More readings than this are drawn smaller, and fainter. */
const MANY_READINGS = 300;

/** Where a reading lies on the chart, in pixels. */
export interface Spot {
  x: number;
  y: number;
  reading: Reading;
  /** The reading's date, if the horizontal axis has dates. */
  date?: string;
}

export function draw(chart: Chart, width: number): { panels: Element[]; spots: Spot[] } {
  const isDated = chart.across.scale === "utc";
  const across = (x: number) => (isDated ? 1000 * x : x);
  const places = chart.panels.flatMap(marksOf).map(([x]) => across(x));
  const x = { ...scaleOf(chart.across, places), ticks: width / 110 };

  const [panels, spots]: [Element[], Spot[]] = [[], []];
  let top = 0;
  for (const [index, panel] of chart.panels.entries()) {
    const isLast = index === chart.panels.length - 1;
    const height = (index === 0 ? TALL : SHORT) + (isLast ? AXIS_HEIGHT : 0);
    const heights = marksOf(panel).map(([, y]) => y);
    const hasMany = panel.readings.length > MANY_READINGS;
    const readings = (isLeftOut: boolean) =>
      panel.readings.filter((it) => it.isLeftOut === isLeftOut);
    const at = { x: (it: Reading) => across(it.x), y: (it: Reading) => it.y };
    const along = { x: ([x]: number[]) => across(x ?? NaN) };
    const plot = Plot.plot({
      width,
      height,
      marginTop: 28,
      marginLeft: 62,
      marginRight: 16,
      marginBottom: 8 + (isLast ? AXIS_HEIGHT : 0),
      style: { fontSize: "12px" },
      x: { ...x, axis: isLast ? "bottom" : null, label: isDated ? null : x.label },
      y: { ...scaleOf(panel.up, heights), ticks: height / 55 },
      marks: [
        Plot.areaY(panel.band, { ...along, y1: "1", y2: "2", fill: "var(--band)" }),
        Plot.lineY(panel.line, { ...along, y: "1", stroke: "var(--accent)" }),
        Plot.dot(readings(false), {
          ...at,
          r: hasMany ? 1.5 : 3,
          fill: "currentColor",
          opacity: hasMany ? 0.5 : 0.8,
        }),
        Plot.dot(readings(true), {
          ...at,
          r: 5,
          symbol: "times",
          stroke: "var(--bad)",
          strokeWidth: 2,
        }),
      ],
    });
    panels.push(plot);
    const pixel = (axis: "x" | "y", value: number) => plot.scale(axis)?.apply(value) as number;
    for (const reading of panel.readings) {
      const date = isDated ? new Date(across(reading.x)).toISOString() : undefined;
      const [x, y] = [pixel("x", across(reading.x)), top + pixel("y", reading.y)];
      spots.push({ x, y, reading, date: date?.slice(0, 19).replace("T", " ") });
    }
    top += height;
  }
  return { panels, spots: spots.sort((a, b) => a.x - b.x) };
}

/** All that a panel's axes must hold. A row that was left out may lie far away, and is drawn at the edge. */
function marksOf({ readings, line, band }: Panel): [number, number][] {
  const dots = readings.filter((it) => !it.isLeftOut).map(({ x, y }): [number, number] => [x, y]);
  const ends = band.flatMap(([x, ...both]) => both.map((y): [number, number] => [x, y]));
  return [...dots, ...line, ...ends];
}

function scaleOf({ name, scale }: Axis, values: number[]): Plot.ScaleOptions {
  const [least, most] = [Math.min(...values), Math.max(...values)];
  const type = scale === "log" && least <= 0 ? "linear" : scale;
  const common = { type, domain: [least, most], clamp: true, inset: 8, grid: true };
  return { ...common, label: name, labelArrow: false };
}
