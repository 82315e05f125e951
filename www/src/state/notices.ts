import { signal } from "@preact/signals";

export interface Notice {
  text: string;
  isFailure: boolean;
}

export const notices = signal<Notice[]>([]);

export function notify(text: string, isFailure = true): void {
  if (!notices.peek().some((notice) => notice.text === text)) notices.value = [...notices.peek(), { text, isFailure }];
}

export function causeOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** For a call to the core that failed. It does so when a file has changed since it was indexed. */
export function complain(error: unknown): undefined {
  notify(`A file could not be shown: ${causeOf(error)}.`);
  return undefined;
}
