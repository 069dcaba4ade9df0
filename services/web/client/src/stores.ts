import type { Store } from "@croupier/sdk";

/** A store that the page itself writes to. */
export function signal<T>(value: T): Store<T> & { set: (next: T) => void } {
  const listeners = new Set<(value: T) => void>();
  return {
    get: () => value,
    set: (next) => {
      value = next;
      listeners.forEach((listener) => listener(next));
    },
    subscribe: (listener) => {
      listeners.add(listener);
      listener(value);
      return () => void listeners.delete(listener);
    },
  };
}

/** A choice that outlasts the page, where the browser allows that. */
export function remembered(key: string, area: "localStorage" | "sessionStorage" = "localStorage") {
  const store = signal("");
  try {
    store.set(window[area].getItem(key) ?? "");
    store.subscribe((value) => window[area].setItem(key, value));
  } catch {
    return signal("");
  }
  return store;
}
