// Invitations to the player, which wait above every screen until they are taken up or dismissed.

import type { Invitation } from "@croupier/sdk/accounts";

import { casino } from "../casino";
import { useAllowed } from "../features";
import { isolated } from "../format";
import { useStore } from "../hooks";
import { go, isShowing, type RoomKind, roomPath, route } from "../route";
import { approach } from "../table/approach";
import { t } from "../text";
import { useAction } from "../ui/action";
import { Button } from "../ui/button";
import { Icon } from "../ui/icon";
import { friends } from "./stream";

const words = t.friends;
/** The kind of room that each game has. */
const KINDS = new Map<string | undefined, RoomKind>([
  ["holdem", "table"],
  ["tournament", "tournament"],
  ["blackjack", "blackjack"],
  ["roulette", "roulette"],
  ["arcade", "match"],
]);

function Notice({ invitation, others }: { invitation: Invitation; others: number }) {
  const { invitationId, sender, venue, inviteCode } = invitation;
  const [busy, run] = useAction();
  const kind = KINDS.get(venue?.game) ?? "match";
  const room = { id: venue?.id ?? "", inviteCode };
  const dismiss = () => run(() => casino.friends.dismiss(invitationId));
  const takeUp = () => {
    const path = roomPath(kind, room);
    if (kind !== "match" && kind !== "tournament" && !isShowing(path)) approach(room, kind);
    else go(path);
    dismiss();
  };
  return (
    <div className="row news invitation">
      <p className="grow">
        {words.invitesYou[kind](isolated(sender?.name ?? ""))}{" "}
        {others > 0 && <a href="#/friends">{words.otherInvitations(others)}</a>}
      </p>
      <Button className="primary" disabled={busy} onClick={takeUp}>
        {words.takeUp}
      </Button>
      <Button
        className="round"
        aria-label={words.dismiss}
        title={words.dismiss}
        disabled={busy}
        onClick={dismiss}
      >
        <Icon name="close" />
      </Button>
    </div>
  );
}

/** The friends screen has them all. Any other has the newest, so that a game keeps its room. */
export function Invitations() {
  const allowed = useAllowed();
  const all = (useStore(friends)?.invitations ?? []).filter(
    ({ venue }) => venue && KINDS.has(venue.game) && allowed(venue.game),
  );
  const shown = useStore(route) === "friends" ? all : all.slice(0, 1);
  return (
    <div aria-live="polite">
      {shown.map((invitation, place) => (
        <Notice
          key={[invitation.invitationId, place].join()}
          invitation={invitation}
          others={all.length - shown.length}
        />
      ))}
    </div>
  );
}
