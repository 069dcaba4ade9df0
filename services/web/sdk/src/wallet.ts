import { createClient } from "@connectrpc/connect";

import { type Balance, WalletService, type WatchBalanceResponse } from "../gen/accounts.js";
import { type Connection, ResumingStream } from "./resume.js";
import type { Context } from "./rooms.js";
import { type Store, Writable } from "./store.js";

/** The player's chips, streamed for as long as the balance has a subscriber. */
export function watchWallet(context: Context): {
  balance: Store<Balance | undefined>;
  connection: Store<Connection>;
} {
  const api = createClient(WalletService, context.transport);
  const balance = new Writable<Balance | undefined>(undefined, () => stream.restart());
  const stream = new ResumingStream<WatchBalanceResponse>(
    {
      wanted: (): boolean => balance.wanted && context.playerId.get() !== "",
      // Only the latest balance matters, so a snapshot serves as well as a cursor would.
      open: (signal) => api.watchBalance({}, { signal }),
      take: ({ snapshot, entries }) =>
        balance.set(entries.at(-1)?.balance ?? snapshot ?? balance.get()),
    },
    context.silenceMs,
  );
  context.playerId.subscribe(() => {
    balance.set(undefined);
    stream.restart();
  });
  return { balance, connection: stream.connection };
}
