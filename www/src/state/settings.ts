// Preferences. They outlive the page, and are no part of a link.

import { effect, type Signal, signal } from "@preact/signals";

function stored<T extends string>(name: string, choices: readonly T[], fallback: T): Signal<T> {
  const key = `planelog.${name}`;
  const setting = signal(fallback);
  try {
    setting.value = choices.find((choice) => choice === localStorage.getItem(key)) ?? fallback;
    effect(() => localStorage.setItem(key, setting.value));
  } catch {
    // A browser can forbid storage, and then the setting lasts for this visit.
  }
  return setting;
}

export const clock = stored("clock", ["utc", "local"], "utc");
export const theme = stored("theme", ["system", "light", "dark"], "system");

const darkQuery = matchMedia("(prefers-color-scheme: dark)");
const systemIsDark = signal(darkQuery.matches);
darkQuery.addEventListener("change", () => {
  systemIsDark.value = darkQuery.matches;
});

export function isDark(): boolean {
  return theme.value === "system" ? systemIsDark.value : theme.value === "dark";
}

effect(() => {
  document.documentElement.dataset.theme = isDark() ? "dark" : "light";
});
