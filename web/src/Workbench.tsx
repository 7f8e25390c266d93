// One table, from its columns to its code.

import { proxy } from "comlink";
import { useMemo, useRef, useState } from "preact/hooks";
import type { Choice, Findings } from "../generated/picogp_binding";
import { Code } from "./Code";
import { Columns } from "./Columns";
import { Editor } from "./Editor";
import { ask, interrupt } from "./engine";
import { Message } from "./Message";
import { Result } from "./Result";
import { useAnswer } from "./useAnswer";
import type { Work } from "./work";

interface Props {
  work: Work;
  onChange: (work: Work | undefined) => void;
}

export function Workbench({ work, onChange }: Props) {
  const { bytes, spelling } = work;
  const look = useMemo(() => () => ask((api) => api.preview(bytes, spelling)), [bytes, spelling]);
  const { value: preview, error: unreadable } = useAnswer(look);
  const choice = useMemo((): Choice | undefined => {
    if (!preview) return undefined;
    const [target = "", time] = [preview.target, preview.time ?? -1].map((it) => preview.names[it]);
    return work.choice ?? { target, time, inputs: undefined, leftOut: undefined };
  }, [preview, work.choice]);

  const [cancelled, setCancelled] = useState<Choice>();
  const [progress, setProgress] = useState({ stage: "", share: 0 });
  const isCancelled = choice !== undefined && cancelled === choice;
  const fit = useMemo(() => {
    if (!choice || isCancelled) return undefined;
    const onProgress = (stage: string, share: number) => setProgress({ stage, share });
    return () => {
      onProgress("reading the table", 0);
      return ask((api) => api.fit(bytes, spelling, choice, proxy(onProgress)));
    };
  }, [choice, isCancelled]);
  const { value: findings, error } = useAnswer(fit);
  const isFitting = fit !== undefined && !findings && error === undefined;

  // After a click on a reading, the last result stays in its place, faded, so that the page does not jump.
  const before = useRef<Findings>(undefined);
  if (!isFitting) before.current = findings;
  const shown = before.current;

  function choose(next: Choice) {
    before.current = undefined;
    onChange({ ...work, choice: next });
  }

  function cancel() {
    interrupt();
    setCancelled(choice);
  }

  return (
    <>
      <section>
        <div class="row heading">
          <h2>Your table</h2>
          <button onClick={() => onChange(undefined)}>Start over</button>
        </div>
        <Message kind="error" text={unreadable} />
        {preview && choice && (
          <Columns preview={preview} choice={choice} findings={shown} onChoice={choose} />
        )}
        <Editor work={work} isNeeded={unreadable !== undefined} onChange={onChange} />
      </section>

      {choice && (
        <section aria-busy={isFitting}>
          <div class="row heading">
            <h2>The fit</h2>
            {isFitting && (
              <>
                <label class="progress quiet">
                  {progress.stage} <progress value={progress.share} />
                </label>
                <button onClick={cancel}>Cancel</button>
              </>
            )}
            {isCancelled && <button onClick={() => setCancelled(undefined)}>Fit again</button>}
          </div>
          {isCancelled && <p role="status">The fit was cancelled.</p>}
          <Message kind="error" text={error} />
          {shown && (
            <Result
              findings={shown}
              isStale={isFitting}
              onLeftOut={(leftOut) => onChange({ ...work, choice: { ...choice, leftOut } })}
            />
          )}
          {choice.leftOut && (
            <button onClick={() => choose({ ...choice, leftOut: undefined })}>
              Let picogp choose the rows again
            </button>
          )}
        </section>
      )}
      {shown && choice && <Code findings={findings} target={choice.target} />}
    </>
  );
}
