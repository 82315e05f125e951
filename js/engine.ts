// The one place that touches the WebAssembly module.

import { wasmBytes } from "#wasm";
import { Engine, initSync, refusal } from "../target/npm/planelog.js";
import { type Options, optionTexts, TYPES } from "./options.js";
import type { LogRecord } from "./record.js";

export const SNIFF_BYTES = 1 << 20;

/** Input crosses into the module in steps that stay in the CPU's cache, and its memory never holds a whole log. */
const STEP = 64 << 10;

const encoder = new TextEncoder();
const decoder = new TextDecoder();
let memory: WebAssembly.Memory | undefined;

/** Compiles the module on first use, so that importing the package costs nothing. */
export function load(): WebAssembly.Memory {
  memory ??= initSync({ module: wasmBytes() }).memory;
  return memory;
}

export function toBytes(input: string | Uint8Array): Uint8Array {
  if (typeof input === "string") return encoder.encode(input);
  if (ArrayBuffer.isView(input)) return new Uint8Array(input.buffer, input.byteOffset, input.byteLength);
  throw new TypeError("input: expected a string or a Uint8Array");
}

/** Throws for an archive or another known kind of file, which would come out as thousands of junk records. */
export function requireLog(head: Uint8Array, name: string): void {
  load();
  const cause = refusal(head.subarray(0, 4096));
  if (cause) throw new Error(`${name}: ${cause}`);
}

export function* steps(bytes: Uint8Array): Generator<Uint8Array> {
  for (let at = 0; at < bytes.length; at += STEP) yield bytes.subarray(at, at + STEP);
}

/** One input on its way through the core. Each view that it hands to `take` lasts only for that call. */
export class Run {
  #engine: Engine | undefined;
  #name: string;

  constructor(options: Options | undefined, form: "objects" | "ndjson") {
    const texts = optionTexts(options, TYPES);
    const query = texts.get("query") ?? "";
    texts.delete("query");
    load();
    this.#engine = new Engine(Date.now(), [...texts].flat(), query, form === "objects");
    this.#name = options?.file ?? "input";
  }

  sniff(head: Uint8Array): void {
    requireLog(head, this.#name);
    this.#open().sniff(head.subarray(0, SNIFF_BYTES));
  }

  push(bytes: Uint8Array, take: Take): void {
    const engine = this.#open();
    for (const step of steps(bytes)) this.#give(engine.push(step), take);
  }

  tick(calls: number, take: Take): void {
    this.#give(this.#open().tick(calls), take);
  }

  flush(take: Take): void {
    this.#give(this.#open().flush(), take);
  }

  finish(take: Take): void {
    this.#give(this.#open().finish(), take);
    this.free();
  }

  free(): void {
    this.#engine?.free();
    this.#engine = undefined;
  }

  #open(): Engine {
    if (!this.#engine) throw new Error("this Normalizer has been finished or disposed");
    return this.#engine;
  }

  #give(length: number, take: Take): void {
    if (length > 0) take(new Uint8Array(load().buffer, this.#open().output(), length));
  }
}

export type Take = (output: Uint8Array) => void;

/** The records that `work` gives to its `take`. */
export function collect(work: (take: Take) => void): LogRecord[] {
  const records: LogRecord[] = [];
  work((output) => {
    for (const record of JSON.parse(`[${decoder.decode(output.subarray(0, -1))}]`)) records.push(record);
  });
  return records;
}

/** Encodes the chunks of one input. A string can end between the halves of a surrogate pair. */
export class ChunkEncoder {
  #half = "";

  encode(chunk: string | Uint8Array): Uint8Array {
    if (typeof chunk !== "string") return toBytes(chunk);
    const text = this.#half + chunk;
    this.#half = /[\ud800-\udbff]/.test(text.slice(-1)) ? text.slice(-1) : "";
    return toBytes(text.slice(0, text.length - this.#half.length));
  }

  end(): Uint8Array {
    return toBytes(this.#half);
  }
}
