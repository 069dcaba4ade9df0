import { FriendState, type Presence, type PublicPlayer } from "@croupier/sdk/accounts";

import { useStore } from "../hooks";
import { friends } from "./stream";

export interface Contact extends PublicPlayer {
  presence?: Presence;
}

/** Those with whom things stand so: whoever is online first, and then by name. */
export function useContacts(wanted: FriendState): Contact[] {
  const online = ({ presence }: Contact) => Number(presence?.online ?? false);
  return (useStore(friends)?.friends ?? [])
    .flatMap(({ player, state, presence }) =>
      player && state === wanted ? { ...player, presence } : [],
    )
    .sort((a, b) => online(b) - online(a));
}

/** How things stand with one player: UNSPECIFIED for a stranger, and absent until that is known. */
export function useFriendState(playerId: string): FriendState | undefined {
  const all = useStore(friends)?.friends;
  const found = all?.find(({ player }) => player?.playerId === playerId);
  return all && (found?.state ?? FriendState.UNSPECIFIED);
}
