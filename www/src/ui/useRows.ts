import { type ReadonlySignal, useSignal, useSignalEffect } from "@preact/signals";
import { useRef } from "preact/hooks";
import { core } from "../core/client.js";
import type { Row, Selection } from "../core/types.js";
import { complain } from "../state/notices.js";
import { selection } from "../state/selection.js";

/** Rows read beyond each edge, so that a short scroll needs no wait. */
const MARGIN = 20;

export interface Window {
  start: number;
  rows: Row[];
  of: Selection | undefined;
}

/** The rows around `first`. One request runs at a time, so a fast scroll never queues up reads that are out of sight. */
export function useRows(first: ReadonlySignal<number>, count: ReadonlySignal<number>): ReadonlySignal<Window> {
  const loaded = useSignal<Window>({ start: 0, rows: [], of: undefined });
  const isBusy = useRef(false);

  useSignalEffect(() => {
    const [of, { start, rows, of: loadedOf }] = [selection.value, loaded.value];
    const [from, to] = [first.value, Math.min(first.value + count.value, of?.matched ?? 0)];
    const isCovered =
      loadedOf === of &&
      (rows.length === 0 ? start === Math.max(0, from - MARGIN) : start <= from && to <= start + rows.length);
    if (isBusy.current || isCovered) return;
    isBusy.current = true;
    const wanted = Math.max(0, from - MARGIN);
    core
      .rows(wanted, count.value + 2 * MARGIN)
      .catch(complain)
      .then((rows = []) => {
        isBusy.current = false;
        loaded.value = { start: wanted, rows, of };
      });
  });
  return loaded;
}
