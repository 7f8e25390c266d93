// The panels of a fit, in which a reading can be pointed at with a mouse, a finger or the arrow keys.

import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Chart as Panels } from "../generated/picogp_binding";
import { draw, type Spot } from "./draw";

/** A pointer selects the nearest reading within this many pixels. */
const REACH = 24;

interface Props {
  chart: Panels;
  names: string[];
  onToggle: (line: number) => void;
}

export function Chart({ chart, names, onToggle }: Props) {
  const holder = useRef<HTMLDivElement>(null);
  const [width, setWidth] = useState(0);
  const [line, setLine] = useState<number>();
  useLayoutEffect(() => {
    const observer = new ResizeObserver(() => setWidth(holder.current?.clientWidth ?? 0));
    if (holder.current) observer.observe(holder.current);
    return () => observer.disconnect();
  }, []);
  const { panels, spots } = useMemo(() => draw(chart, width), [chart, width]);
  useLayoutEffect(() => holder.current?.replaceChildren(...panels), [panels]);

  function lineAt(event: MouseEvent): number | undefined {
    const { left, top } = holder.current?.getBoundingClientRect() ?? { left: 0, top: 0 };
    const distance = (spot: Spot) => Math.hypot(left + spot.x - event.x, top + spot.y - event.y);
    const near = spots.filter((spot) => distance(spot) < REACH);
    return near.sort((a, b) => distance(a) - distance(b))[0]?.reading.line;
  }

  function onClick(event: MouseEvent) {
    const clicked = lineAt(event);
    setLine(clicked);
    if (clicked !== undefined) onToggle(clicked);
  }

  function onKeyDown(event: KeyboardEvent) {
    const lines = [...new Set(spots.map((spot) => spot.reading.line))];
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (step) {
      const place = line === undefined ? Math.min(step, 0) : lines.indexOf(line) + step;
      setLine(lines.at(place % lines.length));
    } else if (["Enter", " "].includes(event.key) && line !== undefined) {
      onToggle(line);
    } else {
      return;
    }
    event.preventDefault();
  }

  const pointed = spots.filter((spot) => spot.reading.line === line);
  const reading = pointed[0]?.reading;
  const isDated = (column: number) => column === 0 && chart.across.scale === "utc";
  const cells = reading?.values.map((value, column) =>
    isDated(column) ? pointed[0]?.date : `${names[column]} = ${value}`,
  );
  return (
    <figure>
      <div class="legend quiet">
        <span class="dot">{chart.dotsLabel}</span>
        <span class="line">{chart.lineLabel}</span>
        <span class="band">95% of readings</span>
        {spots.some((spot) => spot.reading.isLeftOut) && <span class="cross">left out</span>}
      </div>
      <div
        class="chart"
        role="application"
        aria-label="Chart. The arrow keys choose a reading, and Enter leaves it out or takes it back."
        tabIndex={0}
        onPointerMove={(event) => setLine(lineAt(event))}
        onPointerLeave={() => setLine(undefined)}
        onClick={onClick}
        onKeyDown={onKeyDown}
      >
        <div ref={holder} />
        {pointed.map(({ x, y }) => (
          <span key={y} class="ring" style={{ left: `${x}px`, top: `${y}px` }} />
        ))}
      </div>
      <figcaption class={reading ? "pointed" : "quiet"} aria-live="polite">
        {reading
          ? `Line ${reading.line}: ${cells?.join(", ")}. Click to ${reading.isLeftOut ? "take it back" : "leave it out"}.`
          : "Point at a reading to see its row. Click it to leave it out."}
      </figcaption>
    </figure>
  );
}
