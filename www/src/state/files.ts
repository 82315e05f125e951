// The loaded logs, and the one long task that runs at a time.

import { computed, signal } from "@preact/signals";
import { core, unpack } from "../core/client.js";
import type { FileFacts } from "../core/types.js";
import { causeOf, notify } from "./notices.js";

export interface Dropped {
  blob: Blob;
  name: string;
  modified: number;
  /** It came in a folder, so it may well not be a log. */
  found: boolean;
}

export interface LogFile {
  /** Its number in the core. */
  id: number;
  source: Dropped;
  overrides: { year?: string; timezone?: string };
  facts: FileFacts | undefined;
  hidden: boolean;
  state: "loading" | "whole" | "partial";
}

export const files = signal<LogFile[]>([]);
export const hidden = computed(() => JSON.stringify(files.value.filter((file) => file.hidden).map((file) => file.id)));
export const hiddenIds = computed((): number[] => JSON.parse(hidden.value));

/** Rises whenever the core holds other records. */
export const revision = signal(0);

export const task = signal<{ label: string; progress: number; cancel(): void } | undefined>(undefined);
let queue = Promise.resolve();
let waiting = 0;
/** Files are being read, so a report would be out of date at once. */
export const isLoading = signal(false);

type Work = (signal: AbortSignal, show: (label: string, progress: number) => void) => Promise<void>;

/** Runs `work` after the tasks before it, with a progress bar and a Cancel button. */
export function enqueue(work: Work): void {
  const controller = new AbortController();
  const show = (label: string, progress: number) => {
    const shown = task.peek();
    // Each change repaints the page, which takes time from the worker on a small machine.
    if (shown?.label === label && progress - shown.progress < 0.02) return;
    task.value = { label, progress, cancel: () => controller.abort() };
  };
  waiting++;
  queue = queue
    .then(() => work(controller.signal, show))
    .catch((error) => notify(causeOf(error)))
    .finally(() => {
      task.value = undefined;
      if (--waiting === 0) isLoading.value = false;
    });
}

export function add(dropped: Dropped[]): void {
  isLoading.value = true;
  enqueue(async (signal, show) => {
    const logs: Dropped[] = [];
    for (const item of dropped) {
      if (!signal.aborted)
        logs.push(...(await findLogs(item, signal, (done) => show(`Opening ${item.name}`, done / item.blob.size))));
    }
    const total = logs.reduce((sum, log) => sum + log.blob.size, 0);
    let before = 0;
    for (const log of logs) {
      if (signal.aborted) break;
      const source = { ...log, name: unusedName(log.name) };
      await load(await open(source, {}), signal, (done) => show(`Reading ${log.name}`, (before + done) / total));
      before += log.blob.size;
    }
    revision.value++;
  });
}

async function findLogs(item: Dropped, signal: AbortSignal, onRead: (done: number) => void): Promise<Dropped[]> {
  const logs: Dropped[] = [];
  let parts: Blob[] = [];
  if (item.blob.size === 0 && !item.found) {
    notify(`${item.name}: the file is empty.`);
    return logs;
  }
  await unpack(item.blob, item.name, item.found, signal, (message) => {
    if (typeof message === "number") onRead(message);
    else if ("part" in message) parts.push(new Blob([message.part]));
    else if ("log" in message) {
      const blob = message.isUnpacked ? new Blob(parts) : item.blob;
      if (blob.size > 0) logs.push({ ...item, blob, name: message.log, modified: message.modified ?? item.modified });
      parts = [];
    } else notify(`${message.problem}: ${message.cause}.`, message.isFailure);
  });
  return logs;
}

/** Evidence and facets go by name, so two files cannot share one. */
function unusedName(name: string): string {
  let unused = name;
  for (let copy = 2; files.peek().some((file) => file.source.name === unused); copy++) unused = `${name} (${copy})`;
  return unused;
}

async function open(source: Dropped, overrides: LogFile["overrides"]): Promise<LogFile> {
  const id = await core.open(source.blob, source.modified || Date.now(), { ...overrides, file: source.name });
  return { id, source, overrides, facts: undefined, hidden: false, state: "loading" };
}

function update(id: number, change: Partial<LogFile>): void {
  files.value = files.peek().map((file) => (file.id === id ? { ...file, ...change } : file));
}

let shownAt = 0;

async function load(file: LogFile, signal: AbortSignal, onRead: (done: number) => void): Promise<void> {
  const { id, source } = file;
  const isListed = () => files.peek().some((other) => other.id === id);
  if (!isListed()) files.value = [...files.peek(), file];
  const started = performance.now();
  let done = 0;
  try {
    while (done < source.blob.size && !signal.aborted && isListed()) {
      onRead(done);
      done = await core.load(id);
      // Each refresh sorts every row, so they come less often as the rows grow.
      if (performance.now() - shownAt > Math.max(400, (performance.now() - started) / 2)) {
        update(id, { facts: await core.describe(id) });
        revision.value++;
        shownAt = performance.now();
      }
    }
  } catch (error) {
    notify(`${source.name}: ${causeOf(error)}.`);
  }
  update(id, { facts: await core.describe(id), state: done < source.blob.size ? "partial" : "whole" });
}

export function setHidden(file: LogFile, hidden: boolean): void {
  update(file.id, { hidden });
}

export async function remove(file: LogFile): Promise<void> {
  files.value = files.peek().filter((other) => other.id !== file.id);
  await core.remove(file.id);
  revision.value++;
}

/** Reads a file again with another year or zone. It throws if the core rejects either. */
export async function correct(file: LogFile, overrides: LogFile["overrides"]): Promise<void> {
  const fresh = { ...(await open(file.source, overrides)), hidden: file.hidden };
  isLoading.value = true;
  enqueue(async (signal, show) => {
    update(file.id, fresh);
    await core.remove(file.id);
    await load(fresh, signal, (done) => show(`Reading ${file.source.name}`, done / file.source.blob.size));
    revision.value++;
  });
}
