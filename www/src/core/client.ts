import { type Remote, transfer, wrap } from "comlink";
import type { Unpacked } from "./types.js";
import type { Core } from "./worker.js";
import CoreWorker from "./worker.js?worker&inline";

export const core: Remote<Core> = wrap(new CoreWorker());

let unpacker: { worker: Worker; core: Remote<Core> } | undefined;

/** Calls `each` with what a dropped file holds, and with the bytes read so far. It ends early on `signal`. */
export function unpack(
  file: Blob,
  name: string,
  found: boolean,
  signal: AbortSignal,
  each: (message: Unpacked | number) => void,
): Promise<void> {
  if (!unpacker) {
    const worker = new CoreWorker();
    unpacker = { worker, core: wrap(worker) };
  }
  const { port1, port2 } = new MessageChannel();
  const running = unpacker.core.unpack(file, name, found, transfer(port2, [port2]));
  return new Promise<void>((resolve, reject) => {
    running.catch(reject);
    port1.onmessage = ({ data }) => (data === null ? resolve() : each(data));
    signal.onabort = () => {
      unpacker?.worker.terminate();
      unpacker = undefined;
      resolve();
    };
  }).finally(() => {
    signal.onabort = null;
    port1.close();
  });
}
