// All the computing, away from the page's own thread. It holds the latest fit.

import { expose } from "comlink";
import * as picogp from "../generated/picogp_binding";

let fitted: picogp.Fitted | undefined;

const api = {
  async start(gzipped: string): Promise<void> {
    const bytes = Uint8Array.from(atob(gzipped), (letter) => letter.charCodeAt(0));
    const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
    await picogp.default({ module_or_path: await new Response(stream).arrayBuffer() });
  },
  preview: picogp.preview,
  textOf: picogp.textOf,
  fit(...parameters: ConstructorParameters<typeof picogp.Fitted>): picogp.Findings {
    fitted?.free();
    fitted = undefined;
    fitted = new picogp.Fitted(...parameters);
    return fitted.findings();
  },
  predict: (texts: string[]) => fitted?.predict(texts),
  download: (name: string, isLearnable: boolean) => fitted?.download(name, isLearnable),
};

export type Api = typeof api;
expose(api);
