// What a player can do about someone else at the table.

import type { LiveTable } from "@croupier/sdk";
import type { Table } from "@croupier/sdk/tables";
import { useState } from "react";

import { casino } from "../casino";
import { isolated } from "../format";
import type { Someone } from "../table/any";
import { Emotes } from "../table/emotes";
import { t } from "../text";
import { wordFor } from "../text/language";
import { useAction } from "../ui/action";
import { Button } from "../ui/button";
import { Confirm, Dialog } from "../ui/dialog";
import { Person } from "../ui/person";

interface Props {
  table: LiveTable;
  onClose: () => void;
}

export function isHost({ settings, hostId }: Table): boolean {
  return !!settings?.inviteOnly && hostId === casino.session.player.get()?.playerId;
}

export function RemoveGuest({ table, guest, onClose }: Props & { guest: Someone }) {
  return (
    <Confirm
      title={t.poker.removeTitle(isolated(guest.name))}
      action={t.poker.remove}
      onConfirm={() => table.removeGuest(guest.playerId)}
      onClose={onClose}
    >
      <p>{t.poker.removeCost}</p>
    </Confirm>
  );
}

export function Neighbour({ table, state, who, onClose }: Props & { state: Table; who: Someone }) {
  const [removing, setRemoving] = useState(false);
  const [busy, run] = useAction();
  const seat = state.seats.find(({ playerId }) => playerId === who.playerId);
  const [bot] = useState(seat?.bot ? seat : undefined);
  const removable = isHost(state) && seat && !seat.leaving;
  if (removing) return <RemoveGuest {...{ table, onClose }} guest={who} />;
  if (bot)
    return (
      <Dialog title={who.name} onClose={onClose}>
        <p>{t.poker.botOfLevel(wordFor(t.poker.levels, bot.botLevel) ?? "?")}</p>
        {removable && (
          <Button
            disabled={busy}
            onClick={() => run(() => table.removeBot(seat.seat).then(onClose))}
          >
            {t.poker.removeBot}
          </Button>
        )}
      </Dialog>
    );
  return (
    <Person playerId={who.playerId} name={who.name} quote={who.quote} onClose={onClose}>
      {removable && <Button onClick={() => setRemoving(true)}>{t.poker.removeGuest}</Button>}
      {seat && <Emotes table={table} targetSeat={seat.seat} onSent={onClose} />}
    </Person>
  );
}
