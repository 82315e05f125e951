/// <reference lib="esnext.disposable" preserve="true" />

import { ChunkEncoder, collect, Run, type Take, toBytes } from "./engine.js";
import type { Options } from "./options.js";
import type { LogRecord } from "./record.js";

/** The records of a whole log. */
export function normalize(input: string | Uint8Array, options?: Options): LogRecord[] {
  const bytes = toBytes(input);
  return collect((take) => readWhole(bytes, new Run(options, "objects"), take));
}

/** The records of a whole log as the bytes that the command prints. Much faster than making objects. */
export function normalizeToNdjson(input: string | Uint8Array, options?: Options): Uint8Array {
  const bytes = toBytes(input);
  // Records are about twice the size of their lines, and pages that are never written cost nothing.
  let out = new Uint8Array(Math.min(3 * bytes.length + 1024, 2 ** 30));
  let length = 0;
  readWhole(bytes, new Run(options, "ndjson"), (output) => {
    if (length + output.length > out.length) {
      const larger = new Uint8Array(Math.ceil(1.5 * (length + output.length)));
      larger.set(out.subarray(0, length));
      out = larger;
    }
    out.set(output, length);
    length += output.length;
  });
  return out.subarray(0, length);
}

function readWhole(bytes: Uint8Array, run: Run, take: Take): void {
  try {
    run.sniff(bytes);
    run.push(bytes, take);
    run.finish(take);
  } finally {
    run.free();
  }
}

/** Reads a log in chunks, in bounded memory. It never looks ahead, and where the chunks are cut makes no difference. */
export class Normalizer {
  #run: Run;
  #encoder = new ChunkEncoder();

  constructor(options?: Options) {
    this.#run = new Run(options, "objects");
  }

  /** The records that this chunk completes. */
  push(chunk: string | Uint8Array): LogRecord[] {
    return collect((take) => this.#run.push(this.#encoder.encode(chunk), take));
  }

  /** The records that were waiting to see whether another line continues them. An unfinished line stays. */
  flush(): LogRecord[] {
    return collect((take) => this.#run.flush(take));
  }

  /** The remaining records. It also frees the normalizer's memory. */
  finish(): LogRecord[] {
    return collect((take) => {
      this.#run.push(this.#encoder.end(), take);
      this.#run.finish(take);
    });
  }

  /** Frees the normalizer's memory without finishing. */
  [Symbol.dispose](): void {
    this.#run.free();
  }
}
