import { CroupierError, type Store } from "@croupier/sdk";
import { useCallback, useEffect, useEffectEvent, useState, useSyncExternalStore } from "react";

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

export function useStore<T>(store: Store<T>): T {
  return useSyncExternalStore(store.subscribe, store.get);
}

export interface Query<T> {
  data?: T;
  error?: CroupierError;
  reload: () => void;
}

/** Loads something, and again when `key` changes. The old data stays until the new has come. */
export function useQuery<T>(load: () => Promise<T>, key: string | number = ""): Query<T> {
  const [outcome, setOutcome] = useState<Omit<Query<T>, "reload">>({});
  const [attempt, setAttempt] = useState(0);
  const start = useEffectEvent(load);
  useEffect(() => {
    let current = true;
    start().then(
      (data) => current && setOutcome({ data }),
      (error: unknown) => current && setOutcome({ error: CroupierError.from(error) }),
    );
    return () => void (current = false);
  }, [key, attempt]);
  const reload = useCallback(() => {
    setOutcome(({ data }) => ({ data }));
    setAttempt((count) => count + 1);
  }, []);
  return { ...outcome, reload };
}

/** Renders again every `ms`, for a clock. */
export function useTicks(ms: number): number {
  const [ticks, setTicks] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => setTicks((count) => count + 1), ms);
    return () => clearInterval(timer);
  }, [ms]);
  return ticks;
}

/** Single-key shortcuts, which rest while the player types or a dialog is open. */
export function useKeys(keys: Record<string, (() => void) | false | undefined>): void {
  const onKey = useEffectEvent((event: KeyboardEvent) => {
    if (event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
    const action = keys[event.key.toLowerCase()];
    const typing = "input:not([type=range], [type=checkbox], [type=radio], [type=number]), select";
    const busy = event.key !== "Escape" && (event.target as Element).matches(typing);
    if (!action || busy || document.querySelector("dialog[open]")) return;
    event.preventDefault();
    action();
  });
  useEffect(() => {
    const listener = (event: KeyboardEvent) => onKey(event);
    addEventListener("keydown", listener);
    return () => removeEventListener("keydown", listener);
  }, []);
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
