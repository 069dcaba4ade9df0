import { type Query, useQuery, useStore } from "@client/hooks";
import { signal, visible } from "@client/stores";
import { toHex } from "@croupier/sdk";
import { useEffect, useState } from "react";

/** Counts the changes that this page has made. */
export const changes = signal(0);

/**
 * Loads something, and again after each change that this page makes. With `everyMs` it also keeps
 * it fresh while the tab is in sight. Never give that for a read that goes into the admin log.
 */
export function useData<T>(
  load: () => Promise<T>,
  { key = "", everyMs }: { key?: string | number; everyMs?: number } = {},
): Query<T> {
  const query = useQuery(load, [key, useStore(changes)].join());
  const { data, error, reload } = query;
  const inSight = useStore(visible);
  useEffect(() => {
    if (!everyMs || !inSight || (data === undefined && !error)) return;
    const timer = setTimeout(reload, everyMs);
    return () => clearTimeout(timer);
  }, [data, error, everyMs, inSight, reload]);
  return query;
}

/** One request id for as long as a form is on screen, so that sending it again does no harm. */
export function useRequestId(): string {
  return useState(() => toHex(crypto.getRandomValues(new Uint8Array(16))))[0];
}
