// Takes the place of the client's casino.ts. It calls with the operator's key, and has no player.

import { signal } from "@client/stores";
import { createGrpcWebTransport } from "@connectrpc/connect-web";
import { Casino, Code, CroupierError, memoryStorage } from "@croupier/sdk";

import { secret, signOut } from "../session";

const transport = createGrpcWebTransport({
  baseUrl: location.origin,
  interceptors: [
    (next) => async (request) => {
      // A key that is being tried at sign-in comes with its call.
      if (request.header.has("authorization")) return next(request);
      const sent = secret.get();
      request.header.set("authorization", `Bearer ${sent}`);
      return next(request).catch((error: unknown) => {
        const isRefused = CroupierError.from(error).code === Code.Unauthenticated;
        if (isRefused && sent && sent === secret.get())
          signOut("Your key no longer works. Ask an administrator for a new one.");
        throw error;
      });
    },
  ],
});

export const casino = new Casino({ transport, storage: memoryStorage(), patienceMs: 5000 });

/** The console's listener has no GetServerInfo, so this stays empty. */
export const serverInfo = signal(undefined);

export function refreshServerInfo(): Promise<void> {
  return Promise.resolve();
}
