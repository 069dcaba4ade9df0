import { Casino } from "@croupier/sdk";

async function apiUrl(): Promise<string> {
  // On a static host there may be no such file, and the API is then at the page's own origin.
  const config = (await fetch("config.json")
    .then((response) => response.json())
    .catch(() => ({}))) as { apiUrl?: string | null };
  return config.apiUrl ?? location.origin;
}

/** The page's one way to the server. */
export const casino = new Casino({ url: await apiUrl() });
