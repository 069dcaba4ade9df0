// The stream of friends is what makes the player online, so it stays open even in a hidden tab. A
// browser allows six connections to a host, so one tab holds the stream and passes it on to the
// others. Web Locks would choose that tab more simply, but a page on plain HTTP has none.

import type { Store } from "@croupier/sdk";
import type { Friends } from "@croupier/sdk/accounts";
import { useEffect } from "react";

import { casino } from "../casino";
import { useUpgraded } from "../features";
import { signal, visible } from "../stores";

/** A tab's word to the others: that it holds the stream, or that it has given it up. */
type Message = { rank: number; friends?: Friends } | "free";

const latest = signal<Friends | undefined>(undefined);

/** The player's friends, requests and invitations. Absent until they have come. */
export const friends: Store<Friends | undefined> = latest;

/** Takes part in holding the stream, until the returned function is called. */
function shareStream(playerId: string): () => void {
  const tabs = new BroadcastChannel(`croupier.friends.${playerId}`);
  let rank = 0;
  let unsubscribe: (() => void) | undefined;
  const announce = () => tabs.postMessage({ rank, friends: latest.get() } satisfies Message);
  const letGo = () => {
    unsubscribe?.();
    unsubscribe = undefined;
  };
  // The tab that was shown last wins, as a hidden one may be frozen or killed without a word.
  const claim = () => {
    rank = (visible.get() ? Date.now() : 0) + Math.random();
    if (!unsubscribe) {
      // What the SDK has from this tab's last turn is older than what another tab has passed on.
      const stale = casino.friends.get();
      unsubscribe = casino.friends.subscribe((value) => {
        if (value === stale) return;
        latest.set(value);
        announce();
      });
    }
    announce();
  };
  const resign = () => {
    if (unsubscribe) tabs.postMessage("free" satisfies Message);
    letGo();
  };
  tabs.onmessage = ({ data }: MessageEvent<Message>) => {
    if (data === "free") claim();
    else if (unsubscribe && data.rank < rank) announce();
    else {
      letGo();
      if (data.friends) latest.set(data.friends);
    }
  };
  const listening = new AbortController();
  addEventListener("focus", claim, { signal: listening.signal });
  addEventListener("pagehide", resign, { signal: listening.signal });
  const stopWatching = visible.subscribe((shown) => shown && claim());
  if (!visible.get()) claim();
  return () => {
    listening.abort();
    stopWatching();
    resign();
    tabs.close();
    latest.set(undefined);
  };
}

export function useFriendsStream(playerId: string): void {
  const upgraded = useUpgraded();
  useEffect(() => (upgraded ? shareStream(playerId) : undefined), [playerId, upgraded]);
}
