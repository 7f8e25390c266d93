// All that the user has given and chosen, and how it is kept through a reload.

import type { Choice, Spelling } from "../generated/picogp_binding";

/** A browser keeps about 5 MB for a page, and base 64 adds a third. */
export const MOST_BYTES = 3_000_000;
export const TOO_LARGE =
  "This page takes up to 3 MB. For a larger table, use the desktop tool: picogp fit table.csv --target COLUMN -o model.json";

export interface Work {
  bytes: Uint8Array;
  spelling: Spelling;
  /** Until the user changes a column's role or a row, picogp guesses. */
  choice?: Choice;
}

export function workOn(bytes: Uint8Array): Work {
  return { bytes, spelling: { missing: "", decimal: "" } };
}

const KEY = "picogp table 1";

export function remember(work: Work | undefined): void {
  try {
    // If there is no room for the new table, the old one must not come back in its place.
    localStorage.removeItem(KEY);
    if (!work) return;
    const bytes = btoa(Array.from(work.bytes, (byte) => String.fromCharCode(byte)).join(""));
    localStorage.setItem(KEY, JSON.stringify({ ...work, bytes }));
  } catch {
    // A browser may be set to keep nothing. The page works all the same.
  }
}

export function recall(): Work | undefined {
  try {
    const kept = JSON.parse(localStorage.getItem(KEY) ?? "") as Omit<Work, "bytes"> & {
      bytes: string;
    };
    return { ...kept, bytes: Uint8Array.from(atob(kept.bytes), (letter) => letter.charCodeAt(0)) };
  } catch {
    return undefined;
  }
}
