// The model in the form that the user's project needs.

import { useMemo, useState } from "preact/hooks";
import type { Download, Findings } from "../generated/picogp_binding";
import { ask } from "./engine";
import { Message } from "./Message";
import { useAnswer } from "./useAnswer";

/** The ending of each form's file, and what the user should do with that file. */
const FORMS = {
  Arduino: [
    ".zip",
    "In the Arduino IDE, choose Sketch, Include Library, Add .ZIP Library. Its example runs as it is.",
  ],
  "C header": [".h", "Put it beside your source. It is C99 and C++, and needs no other library."],
  ESPHome: [".yaml", "Unpack it beside your device's configuration, and add these lines to that."],
  Rust: [".rs", "Put it into src/, and add the crate picogp."],
  "Model file": [
    ".json",
    "The desktop tool and the Python package read it, and have more options.",
  ],
} as const;
type Form = keyof typeof FORMS;

interface Props {
  /** The findings are undefined while another fit is under way. */
  findings: Findings | undefined;
  target: string;
}

export function Code({ findings, target }: Props) {
  const [form, setForm] = useState<Form>("Arduino");
  const [wantsLearning, setWantsLearning] = useState(false);
  const [typedName, setTypedName] = useState<string>();
  const name = typedName ?? asAName(`${target} sensor`);
  const [ending, advice] = FORMS[form];
  const file = (asAName(name) || "sensor") + ending;
  const make = useMemo(
    () => findings && (() => ask((api) => api.download(file, wantsLearning))),
    [findings, file, wantsLearning],
  );
  const { value: download, error } = useAnswer(make);

  return (
    <section class="code">
      <h2>Your code</h2>
      <div class="row forms" role="radiogroup" aria-label="Form">
        {(Object.keys(FORMS) as Form[]).map((it) => (
          <label key={it}>
            <input type="radio" name="form" checked={it === form} onChange={() => setForm(it)} />
            {it}
          </label>
        ))}
      </div>
      <div class="row fields">
        <label>
          Name
          <input value={name} onInput={(event) => setTypedName(event.currentTarget.value)} />
        </label>
        <label class="switch">
          <input
            type="checkbox"
            role="switch"
            checked={wantsLearning || findings?.isATracker}
            disabled={findings?.isATracker || form === "Model file"}
            onChange={(event) => setWantsLearning(event.currentTarget.checked)}
          />
          Can be recalibrated on the device
        </label>
      </div>
      <Message kind="error" text={error} />
      <p>
        <button class="primary" disabled={!download} onClick={() => download && save(download)}>
          Download {download?.name}
        </button>
      </p>
      <p class="quiet">{advice}</p>
      {download?.warnings.map((text) => (
        <Message key={text} kind="warning" text={text} />
      ))}
      {download && (
        <pre class="usage" tabIndex={0}>
          {download.usage}
        </pre>
      )}
      {download?.report && (
        <details>
          <summary>Its size and accuracy</summary>
          <pre tabIndex={0}>{download.report}</pre>
        </details>
      )}
    </section>
  );
}

/** Turns a text into a name that suits a file, and a module in C or Rust. */
function asAName(text: string): string {
  const words = text.toLowerCase().match(/[a-z0-9]+/g) ?? [];
  return words.join("_").replace(/^[\d_]+/, "");
}

function save({ name, bytes }: Download): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
