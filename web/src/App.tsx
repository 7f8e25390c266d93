import { useEffect, useState } from "preact/hooks";
import { interrupt } from "./engine";
import { Message } from "./Message";
import { Start } from "./Start";
import { MOST_BYTES, TOO_LARGE, recall, remember, workOn, type Work } from "./work";
import { Workbench } from "./Workbench";

export function App() {
  const [work, setWork] = useState(recall);
  const [refusal, setRefusal] = useState<string>();
  // Each new table gets a new workbench, which knows nothing of the last.
  const [tables, setTables] = useState(0);

  function change(next: Work | undefined) {
    const isTooLarge = next !== undefined && next.bytes.length > MOST_BYTES;
    setRefusal(isTooLarge ? TOO_LARGE : undefined);
    if (isTooLarge) return;
    interrupt();
    remember(next);
    setWork(next);
  }

  function open(table: Blob) {
    if (table.size > MOST_BYTES) return setRefusal(TOO_LARGE);
    table.arrayBuffer().then(
      (buffer) => {
        change(workOn(new Uint8Array(buffer)));
        setTables((count) => count + 1);
      },
      () => setRefusal("The browser could not read that file."),
    );
  }

  useEffect(() => {
    const listening = new AbortController();
    const onDrop = (event: DragEvent) => {
      const file = event.dataTransfer?.files[0];
      if (!file) return;
      event.preventDefault();
      open(file);
    };
    addEventListener("drop", onDrop, listening);
    // Otherwise the browser would leave the page to show the file.
    addEventListener("dragover", (event) => event.preventDefault(), listening);
    return () => listening.abort();
  }, []);

  return (
    <main>
      <header>
        <h1>picogp</h1>
        <p>From a table of readings to code for your microcontroller, with an honest error bar.</p>
      </header>
      <Message kind="error" text={refusal} />
      {work ? <Workbench key={tables} work={work} onChange={change} /> : <Start onTable={open} />}
      <footer>All of this runs in your browser. Your readings never leave this computer.</footer>
    </main>
  );
}
