import type { HouseTable, LiveMatch, LiveTable, LiveTournament } from "@croupier/sdk";
import { FriendState } from "@croupier/sdk/accounts";
import { useState } from "react";

import { casino } from "../casino";
import { t } from "../text";
import { useAction } from "../ui/action";
import { Button } from "../ui/button";
import { Dialog } from "../ui/dialog";
import { type Contact, useContacts } from "./lists";
import { PlayerRow } from "./row";
import { Online } from "./whereabouts";

const words = t.friends;

type Room = LiveTable | HouseTable | LiveTournament | LiveMatch;

function Guest({ player, room }: { player: Contact; room: Room }) {
  const [sent, setSent] = useState(false);
  const [busy, run] = useAction();
  const state = room.get();
  const present = state && ("seats" in state ? state.seats : state.progress?.leaders);
  const here = present?.some(({ playerId }) => playerId === player.playerId) ?? false;
  const invite = () => casino.friends.invite(player.playerId, room).then(() => setSent(true));
  return (
    <PlayerRow player={player} detail={player.presence && <Online presence={player.presence} />}>
      <Button className="accent" disabled={busy || sent || here} onClick={() => run(invite)}>
        {here ? words.here : sent ? words.invited : words.invite}
      </Button>
    </PlayerRow>
  );
}

/** A button, for a player who has friends, that lets them ask some to this table, tournament or match. */
export function InviteFriends({ room }: { room: Room }) {
  const players = useContacts(FriendState.FRIENDS);
  const [open, setOpen] = useState(false);
  if (players.length === 0) return null;
  return (
    <>
      <button onClick={() => setOpen(true)}>{words.sendInvitation}</button>
      {open && (
        <Dialog title={words.sendInvitation} onClose={() => setOpen(false)}>
          <ul className="list">
            {players.map((player) => (
              <Guest key={player.playerId} player={player} room={room} />
            ))}
          </ul>
          <p className="muted small">{words.aboutInvitations}</p>
        </Dialog>
      )}
    </>
  );
}
