import type { PublicPlayer } from "@croupier/sdk/accounts";
import { useState } from "react";

import { casino } from "../casino";
import { field } from "../format";
import { t } from "../text";
import { useAction } from "../ui/action";
import { Form } from "../ui/parts";
import { Friendship } from "./friendship";
import { PlayerRow } from "./row";

const words = t.friends;
const PAGE_SIZE = 10;

export function Search({ onPick }: { onPick: (player: PublicPlayer) => void }) {
  const [found, setFound] = useState<{ players: PublicPlayer[]; nextPageToken: string }>();
  const [busy, run] = useAction();
  const find = async (name: string) =>
    setFound(await casino.api.friends.findPlayers({ name, pageSize: PAGE_SIZE }));
  return (
    <section className="stack" aria-label={words.find}>
      <h2>{words.find}</h2>
      <Form
        className="row wrap search"
        onSubmit={(form) => run(() => find(field(form, "name").trim()))}
      >
        <input
          className="grow"
          name="name"
          aria-label={words.startOfName}
          placeholder={words.startOfName}
          required
          autoComplete="off"
          autoCapitalize="none"
          enterKeyHint="search"
        />
        <button disabled={busy}>{words.search}</button>
      </Form>
      <p className="muted small" role="status">
        {!found
          ? words.aboutFind
          : found.nextPageToken
            ? words.foundMore(found.players.length)
            : words.found(found.players.length)}
      </p>
      {!!found?.players.length && (
        <ul className="list">
          {found.players.map((player) => (
            <PlayerRow key={player.playerId} player={player} onPick={onPick}>
              <Friendship playerId={player.playerId} name={player.name} />
            </PlayerRow>
          ))}
        </ul>
      )}
    </section>
  );
}
