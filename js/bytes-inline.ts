// The WebAssembly module in browsers and bundlers: inlined, so that nothing has to be fetched or configured.

import base64 from "#base64";
import { fromBase64 } from "./base64.js";

export function wasmBytes(): Uint8Array<ArrayBuffer> {
  return fromBase64(base64);
}
