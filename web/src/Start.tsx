// The first screen.

import { useEffect, useRef } from "preact/hooks";
import thermistor from "../../docs/tutorial/bench.csv?raw";
import loadCell from "../../examples/arduino/bench.csv?raw";
import driftingZero from "../examples/drifting_zero.csv?raw";

const EXAMPLES = {
  "A thermistor": thermistor,
  "A load cell with temperature": loadCell,
  "A drifting log": driftingZero,
};

export function Start({ onTable }: { onTable: (table: Blob) => void }) {
  const [box, picker] = [useRef<HTMLTextAreaElement>(null), useRef<HTMLInputElement>(null)];
  useEffect(() => box.current?.focus(), []);
  const give = (text = "") => text.trim() && onTable(new Blob([text]));

  // A whole table is fitted at once. A piece of one is pasted as usual.
  function onPaste(event: ClipboardEvent) {
    const text = event.clipboardData?.getData("text/plain") ?? "";
    if (box.current?.value.trim() || !text.trim().includes("\n")) return;
    event.preventDefault();
    give(text);
  }

  return (
    <section>
      <label for="table">
        <h2>Paste your readings</h2>
      </label>
      <p class="quiet">
        From a spreadsheet or a serial monitor: a row for each reading, with what the sensor gave
        and the true value. Or drop a CSV or Excel file of up to 3 MB anywhere here.
      </p>
      <textarea
        id="table"
        ref={box}
        rows={9}
        spellcheck={false}
        placeholder={"ohms, celsius\n32650, 0\n10000, 25\n3603, 50"}
        onPaste={onPaste}
      />
      <div class="row">
        <button class="primary" onClick={() => give(box.current?.value)}>
          Fit
        </button>
        <button onClick={() => picker.current?.click()}>Open a file…</button>
        <input
          type="file"
          ref={picker}
          hidden
          onChange={({ currentTarget }) => {
            if (currentTarget.files?.[0]) onTable(currentTarget.files[0]);
            currentTarget.value = "";
          }}
        />
      </div>
      <h3>Or try an example</h3>
      <div class="row">
        {Object.entries(EXAMPLES).map(([name, text]) => (
          <button key={name} onClick={() => give(text)}>
            {name}
          </button>
        ))}
      </div>
    </section>
  );
}
