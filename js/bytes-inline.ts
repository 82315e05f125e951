// The WebAssembly module in browsers and bundlers: inlined, so that nothing has to be fetched or configured.

// @ts-expect-error The bundler turns the file into base64.
import base64 from "../pkg/planelog.wasm";
import { fromBase64 } from "./base64.js";

export function wasmBytes(): Uint8Array<ArrayBuffer> {
  return fromBase64(base64);
}
