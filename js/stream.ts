import { ChunkEncoder, collect, Run, SNIFF_BYTES, type Take } from "./engine.js";
import type { Options } from "./options.js";
import type { LogRecord } from "./record.js";

/** How long the first bytes wait for the lines that tell their year. */
const SNIFF_MS = 200;
const TICK_MS = 50;
/** Ticks for which a record waits to see whether another line continues it. */
const PATIENCE = 3;
/** After this many ticks the core holds nothing back, so the timer can rest. */
const LAST_TICK = 41;

type Controller = TransformStreamDefaultController<LogRecord>;

/** A stream from bytes to records. When its source pauses, the records so far come out within about 200 ms. */
export class NormalizeStream extends TransformStream<Uint8Array | string, LogRecord> {
  constructor(options?: Options) {
    // With room for one record, `desiredSize` tells a quiet source from a slow reader.
    super(new Follower(new Run(options, "objects")), undefined, { highWaterMark: 1 });
  }
}

class Follower implements Transformer<Uint8Array | string, LogRecord> {
  #run: Run;
  #encoder = new ChunkEncoder();
  /** The first chunks, until they have been sniffed. */
  #head: Uint8Array[] | undefined = [];
  #headBytes = 0;
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(run: Run) {
    this.#run = run;
  }

  transform(chunk: Uint8Array | string, controller: Controller): void {
    const bytes = this.#encoder.encode(chunk);
    if (this.#head && this.#headBytes + bytes.length < SNIFF_BYTES) {
      // The source may reuse its buffer.
      this.#head.push(bytes.slice());
      this.#headBytes += bytes.length;
      if (this.#head.length === 1) this.#tickLater(controller, SNIFF_MS, 0);
    } else {
      this.#push(bytes, controller);
      this.#tickLater(controller, TICK_MS, 0);
    }
  }

  flush(controller: Controller): void {
    clearTimeout(this.#timer);
    this.#push(this.#encoder.end(), controller);
    enqueue(controller, (take) => this.#run.finish(take));
  }

  cancel(): void {
    clearTimeout(this.#timer);
    this.#run.free();
  }

  #push(bytes: Uint8Array, controller: Controller): void {
    let all = bytes;
    if (this.#head) {
      all = new Uint8Array(this.#headBytes + bytes.length);
      let at = 0;
      for (const chunk of [...this.#head, bytes]) {
        all.set(chunk, at);
        at += chunk.length;
      }
      this.#head = undefined;
      this.#run.sniff(all);
    }
    enqueue(controller, (take) => this.#run.push(all, take));
  }

  #tickLater(controller: Controller, delay: number, ticks: number): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => {
      try {
        const isQuiet = (controller.desiredSize ?? 0) > 0;
        if (this.#head) this.#push(new Uint8Array(), controller);
        else if (isQuiet) enqueue(controller, (take) => this.#run.tick(PATIENCE, take));
        if (ticks < LAST_TICK) this.#tickLater(controller, TICK_MS, isQuiet ? ticks + 1 : ticks);
        // Waiting for a slow reader must not keep Node running.
        if (!isQuiet) this.#timer?.unref?.();
      } catch (error) {
        controller.error(error);
        this.cancel();
      }
    }, delay);
  }
}

function enqueue(controller: Controller, work: (take: Take) => void): void {
  for (const record of collect(work)) controller.enqueue(record);
}
