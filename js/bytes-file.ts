// The WebAssembly module in Node: the file beside this one.

import { readFileSync } from "node:fs";

export function wasmBytes(): Uint8Array<ArrayBuffer> {
  return readFileSync(new URL("planelog.wasm", import.meta.url));
}
