import { useSyncExternalStore } from "react";

/** A choice that follows the browser until the user makes it, and is then remembered. */
function preference<T extends string>(name: string, options: T[], initial: T, apply: (value: T) => void) {
  const key = `riverhead.${name}`;
  const listeners = new Set<() => void>();
  let value = options.find((option) => option === storage()?.getItem(key)) ?? initial;
  apply(value);

  function subscribe(notify: () => void) {
    listeners.add(notify);
    return () => void listeners.delete(notify);
  }
  function set(next: T) {
    value = next;
    storage()?.setItem(key, next);
    apply(next);
    for (const notify of listeners) notify();
  }
  return { get: () => value, set, subscribe };
}

function storage(): Storage | undefined {
  try {
    return localStorage;
  } catch {
    return undefined; // the browser is set to keep nothing
  }
}

const theme = preference<"light" | "dark">(
  "theme",
  ["light", "dark"],
  matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light",
  (value) => (document.documentElement.dataset.theme = value),
);

export type Language = "en" | "zh-CN";

export const language = preference<Language>(
  "language",
  ["en", "zh-CN"],
  navigator.language.startsWith("zh") ? "zh-CN" : "en",
  (value) => (document.documentElement.lang = value),
);

export const useTheme = () => [useSyncExternalStore(theme.subscribe, theme.get), theme.set] as const;
export const useLanguage = () => useSyncExternalStore(language.subscribe, language.get);
