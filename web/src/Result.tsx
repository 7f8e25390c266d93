// What the fit has found.

import { useMemo, useState } from "preact/hooks";
import type { Findings } from "../generated/picogp_binding";
import { Chart } from "./Chart";
import { ask } from "./engine";
import { Message } from "./Message";
import { useAnswer } from "./useAnswer";

/** The most left-out rows that are listed. The chart shows them all. */
const MOST_LISTED = 8;

interface Props {
  findings: Findings;
  /** Whether another fit is under way, which will replace these findings. */
  isStale: boolean;
  onLeftOut: (lines: number[]) => void;
}

export function Result({ findings, isStale, onLeftOut }: Props) {
  const crosses = findings.chart.panels[0]?.readings.filter((it) => it.isLeftOut) ?? [];
  const [leftOut, faults] = [crosses.map((it) => it.line), new Map(findings.faults)];

  function toggle(line: number) {
    if (isStale) return;
    onLeftOut(leftOut.includes(line) ? leftOut.filter((it) => it !== line) : [...leftOut, line]);
  }

  return (
    <div class={isStale ? "result stale" : "result"}>
      <Chart chart={findings.chart} names={findings.names} onToggle={toggle} />
      <p class="sentence" role="status">
        {isStale ? "Fitting again…" : findings.sentence}
      </p>
      {findings.warnings.map((text) => (
        <Message key={text} kind="warning" text={text} />
      ))}
      {leftOut.length > 0 && <h3>Left out</h3>}
      <ul>
        {leftOut.slice(0, MOST_LISTED).map((line) => (
          <li key={line} class="row">
            <span>{faults.get(line) ?? `line ${line}`}</span>
            <button aria-label={`Take back line ${line}`} onClick={() => toggle(line)}>
              Take back
            </button>
          </li>
        ))}
        {leftOut.length > MOST_LISTED && <li>and {leftOut.length - MOST_LISTED} more</li>}
      </ul>
      <Trial findings={findings} isStale={isStale} />
      <details open={findings.isATracker}>
        <summary>The whole report</summary>
        <pre tabIndex={0}>{findings.report}</pre>
      </details>
    </div>
  );
}

function Trial({ findings, isStale }: Omit<Props, "onLeftOut">) {
  const [typed, setTyped] = useState(new Map<string, string>());
  const texts = findings.inputs.map(([name, , example]) => typed.get(name) ?? example);
  const predict = useMemo(
    () => (isStale ? undefined : () => ask((api) => api.predict(texts))),
    [findings, typed, isStale],
  );
  const { value, error } = useAnswer(predict);
  return (
    <>
      <h3>Try it</h3>
      <div class="row fields">
        {findings.inputs.map(([name, words], index) => (
          <label key={name}>
            {words}
            <input
              value={texts[index]}
              onInput={(event) => setTyped(new Map(typed).set(name, event.currentTarget.value))}
            />
          </label>
        ))}
      </div>
      <output>{value ?? error}</output>
    </>
  );
}
