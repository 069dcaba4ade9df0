import { FriendState, type PublicPlayer } from "@croupier/sdk/accounts";
import { useState } from "react";

import { casino } from "../casino";
import { useStore } from "../hooks";
import { t } from "../text";
import { useAction } from "../ui/action";
import { Checkbox, Loading, Title } from "../ui/parts";
import { Person } from "../ui/person";
import { Friendship } from "./friendship";
import { useContacts } from "./lists";
import { PlayerRow } from "./row";
import { Search } from "./search";
import { friends } from "./stream";
import { Online, TableLinks } from "./whereabouts";

const words = t.friends;

interface Picking {
  onPick: (player: PublicPlayer) => void;
}

function Requests({ title, state, onPick }: Picking & { title: string; state: FriendState }) {
  const players = useContacts(state);
  if (players.length === 0) return null;
  return (
    <section className="stack" aria-label={title}>
      <h2>{title}</h2>
      <ul className="list">
        {players.map((player, place) => (
          // A row that moves up is made anew, so that its buttons ignore the rest of a double tap.
          <PlayerRow key={[player.playerId, place].join()} player={player} onPick={onPick}>
            <Friendship playerId={player.playerId} name={player.name} brief />
          </PlayerRow>
        ))}
      </ul>
    </section>
  );
}

function Mine({ onPick }: Picking) {
  const players = useContacts(FriendState.FRIENDS);
  return (
    <section className="stack" aria-label={words.mine}>
      <h2>{words.mine}</h2>
      {players.length === 0 ? (
        <p className="muted">{words.none}</p>
      ) : (
        <ul className="list">
          {players.map((player) => (
            <PlayerRow
              key={player.playerId}
              player={player}
              detail={player.presence && <Online presence={player.presence} />}
              onPick={onPick}
            >
              <TableLinks presence={player.presence} />
            </PlayerRow>
          ))}
        </ul>
      )}
    </section>
  );
}

function Sharing({ shared }: { shared: boolean }) {
  const [, run] = useAction();
  return (
    <section className="panel stack">
      <Checkbox
        label={words.share}
        checked={shared}
        onChange={({ target }) => run(() => casino.friends.sharePresence(target.checked))}
      />
      <p className="muted small">{words.aboutSharing}</p>
    </section>
  );
}

export function Friends() {
  const all = useStore(friends);
  const [picked, onPick] = useState<PublicPlayer>();
  return (
    <div className="page">
      <Title text={t.menu.screens.friends.title} />
      {all ? (
        <>
          <Requests title={words.received} state={FriendState.REQUEST_RECEIVED} onPick={onPick} />
          <Mine onPick={onPick} />
          <Search onPick={onPick} />
          <Requests title={words.sent} state={FriendState.REQUEST_SENT} onPick={onPick} />
          <Sharing shared={all.sharesPresence} />
        </>
      ) : (
        <Loading />
      )}
      {picked && (
        <Person playerId={picked.playerId} name={picked.name} onClose={() => onPick(undefined)} />
      )}
    </div>
  );
}
