import { Casino } from "@croupier/sdk";
import type { GetServerInfoResponse } from "@croupier/sdk/accounts";

import { signal } from "./stores";

async function apiUrl(): Promise<string> {
  // On a static host there may be no such file, and the API is then at the page's own origin.
  const config = (await fetch("config.json")
    .then((response) => response.json())
    .catch(() => ({}))) as { apiUrl?: string | null };
  return config.apiUrl ?? location.origin;
}

/** The page's one way to the server. */
export const casino = new Casino({
  url: await apiUrl(),
  // A page that is closing may still have to leave a table: see poker/leaving.tsx.
  fetch: (url, init) => fetch(url, { ...init, keepalive: url.endsWith("/LeaveTable") }),
});

/** What the casino offers, whether chat is on, and any maintenance. Absent until it has answered. */
export const serverInfo = signal<GetServerInfoResponse | undefined>(undefined);

/** Never fails: without an answer, the last one stays. */
export async function refreshServerInfo(): Promise<void> {
  await casino.api.info.getServerInfo({}).then(serverInfo.set, () => undefined);
}
