import { CroupierError, type Store } from "@croupier/sdk";
import { useCallback, useEffect, useEffectEvent, useState, useSyncExternalStore } from "react";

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

export function isTextBox(target: unknown): target is HTMLInputElement | HTMLTextAreaElement {
  const box = "textarea, input:not([type=range], [type=checkbox], [type=radio])";
  return target instanceof Element && target.matches(box);
}

/**
 * Single-key shortcuts. They rest while a dialog is open, and while the focus is in a text box or
 * in anything marked `data-typing`.
 */
export function useKeys(keys: Record<string, (() => void) | false | undefined>): void {
  const onKey = useEffectEvent((event: KeyboardEvent) => {
    if (event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
    const action = keys[event.key.toLowerCase()];
    const target = event.target as Element;
    // A letter is no part of a number, so it can send the amount that has just been typed.
    const amount = target.matches("[type=number]") && event.key.length === 1;
    const busy = (isTextBox(target) && !amount) || target.closest("select, [data-typing]");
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

/**
 * Like `useState`, but kept with this entry of the browser's history, so that Back and a reload
 * bring it back. For a list's page or filter.
 */
export function useKept<T>(name: string, initial: T): [T, (next: T) => void] {
  const kept = () => (history.state ?? {}) as Record<string, T | undefined>;
  const [value, setValue] = useState(kept()[name] ?? initial);
  const keep = (next: T) => {
    history.replaceState({ ...kept(), [name]: next }, "");
    setValue(next);
  };
  return [value, keep];
}
