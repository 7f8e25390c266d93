// The worker, as the page sees it.

import { wrap, type Remote } from "comlink";
import gzipped from "../generated/picogp_binding_bg.wasm?gzip";
import type { Api } from "./worker";
import FitWorker from "./worker?worker&inline";

interface Running {
  worker: Worker;
  api: Remote<Api>;
  ready: Promise<void>;
  calls: number;
}

let running = start();

function start(): Running {
  const worker = new FitWorker();
  const api = wrap<Api>(worker);
  return { worker, api, ready: api.start(gzipped), calls: 0 };
}

function restart(): void {
  running.worker.terminate();
  running = start();
}

/** Ends any call that is under way, which then never answers. A fit can be stopped in no other way. */
export function interrupt(): void {
  if (running.calls > 0) restart();
}

/** Calls the worker. Any failure is an error whose message is for the user. */
export async function ask<T>(call: (api: Remote<Api>) => Promise<T>): Promise<T> {
  const own = running;
  own.calls += 1;
  try {
    await own.ready;
    return await call(own.api);
  } catch (error) {
    // picogp refuses with a plain `Error`. After any other kind, its memory cannot be trusted.
    if (error instanceof Error && error.name === "Error") throw error;
    restart();
    const advice = "Try the desktop tool, or a newer browser.";
    throw new Error(`The page could not do this (${String(error)}). ${advice}`, { cause: error });
  } finally {
    own.calls -= 1;
  }
}
