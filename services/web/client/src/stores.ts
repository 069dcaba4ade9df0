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

/** A set of words that lasts as long as the tab. */
export function rememberedSet(key: string) {
  const store = remembered(key, "sessionStorage");
  const items = () => store.get().split(" ").filter(Boolean);
  const without = (item: string) => items().filter((each) => each !== item);
  return {
    store,
    items,
    has: (item: string) => items().includes(item),
    add: (item: string) => store.set([...without(item), item].join(" ")),
    delete: (item: string) => store.set(without(item).join(" ")),
  };
}

/** A hidden tab lets go of streams that it can do without: a browser allows six to a host. */
export const visible = signal(!document.hidden);
document.addEventListener("visibilitychange", () => visible.set(!document.hidden));
