import { type FindPlayerResponse, PlayerState, Scope } from "@croupier/sdk/accounts";

import { may } from "../session";
import { pathOf, type Who } from "../ui/links";
import { ban, grant, mute, rename, reset, takeBack, unban, unmute } from "./changes";

/** What the key may do to a player. Without `found` their state is unknown, so all is offered. */
export function PlayerButtons({ who, found }: { who: Who; found?: FindPlayerResponse }) {
  const state = found?.player?.state;
  const isBanned = state === PlayerState.BANNED;
  const moderates = may(Scope.MODERATION);
  const buttons = [
    ["Grant chips", grant, may(Scope.GRANTS)],
    ["Take chips back", takeBack, may(Scope.GRANTS) && may(Scope.ADMIN)],
    ["Reset password", reset, may(Scope.SUPPORT) && !found?.player?.guest],
    ["Rename", rename, moderates],
    ["Mute", mute, moderates],
    ["Lift mute", unmute, moderates && (!found || !!found.muteEndTime)],
    ["Ban", ban, moderates && !isBanned],
    ["Lift ban", unban, moderates && (!found || isBanned)],
  ] as const;
  return (
    <div className="row wrap toolbar" role="group" aria-label="Actions">
      {buttons
        .filter(([, , isOffered]) => isOffered && state !== PlayerState.DELETED)
        .map(([label, change]) => (
          <button
            key={label}
            className={change === ban ? "grave" : undefined}
            onClick={() => change(who)}
          >
            {label}
          </button>
        ))}
      {may(Scope.ADMIN) && (
        <a className="button" href={`#/${pathOf("log", who.playerId)}`}>
          See in the admin log
        </a>
      )}
    </div>
  );
}
