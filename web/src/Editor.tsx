// The table as text, and the settings for reading it that its file cannot supply.

import { useMemo, useState } from "preact/hooks";
import type { Spelling } from "../generated/picogp_binding";
import { ask } from "./engine";
import { useAnswer } from "./useAnswer";
import type { Work } from "./work";

interface Props {
  work: Work;
  isNeeded: boolean;
  onChange: (work: Work) => void;
}

export function Editor({ work, isNeeded, onChange }: Props) {
  const [wasOpened, setWasOpened] = useState(false);
  const isOpen = wasOpened || isNeeded;
  // A box with megabytes of text is slow, so it is filled only when it is seen.
  const read = useMemo(
    () => (isOpen ? () => ask((api) => api.textOf(work.bytes)) : undefined),
    [isOpen, work.bytes],
  );
  const { value: text } = useAnswer(read);

  function apply(event: SubmitEvent & { currentTarget: HTMLFormElement }) {
    event.preventDefault();
    const { table, ...spelling } = Object.fromEntries(new FormData(event.currentTarget));
    const bytes = typeof table === "string" ? new TextEncoder().encode(table) : work.bytes;
    // An edit may move the lines. It may move the columns too, unless the first line is unchanged.
    const keepsColumns =
      typeof table !== "string" || table.split(/\r?\n/)[0] === text?.split("\n")[0];
    const choice = keepsColumns && work.choice ? { ...work.choice, leftOut: undefined } : undefined;
    onChange({ bytes, spelling: spelling as unknown as Spelling, choice });
  }

  return (
    <details open={isOpen} onToggle={(event) => setWasOpened(event.currentTarget.open)}>
      <summary>Edit the table</summary>
      <form onSubmit={apply}>
        {text !== undefined && (
          <textarea
            name="table"
            aria-label="Table"
            rows={9}
            spellcheck={false}
            defaultValue={text}
          />
        )}
        <div class="row fields">
          <label>
            Missing value
            <input name="missing" placeholder="such as -999" defaultValue={work.spelling.missing} />
          </label>
          <label>
            Decimal mark
            <select name="decimal">
              {(["", "point", "comma"] as const).map((mark) => (
                <option key={mark} value={mark} selected={mark === work.spelling.decimal}>
                  {mark || "from the table"}
                </option>
              ))}
            </select>
          </label>
          <button class="primary">Apply</button>
        </div>
      </form>
    </details>
  );
}
