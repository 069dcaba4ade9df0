import type { LiveTable } from "@croupier/sdk";
import { ActionKind, type Table } from "@croupier/sdk/tables";
import { useEffect, useState } from "react";

import { casino } from "../casino";
import { useQuery, useStore } from "../hooks";
import { play } from "../sound";
import { IconButton } from "../ui/icon";
import { CheckMark, Empty, Loaded, Loading, Title } from "../ui/parts";
import { Actions } from "./actions";
import { Chat } from "./chat";
import { BuyIn, Options, stakes } from "./dialogs";
import { Felt, type Flight, flightsOf } from "./felt";
import { logOf, MyTables } from "./my-tables";

/** Turns a table's live events into sounds and flying chips. */
function useEffects(table: LiveTable): Flight[] {
  const [flights, setFlights] = useState<Flight[]>([]);
  useEffect(() => {
    let before = table.get()?.hand;
    return table.onEvent((event, { state: { hand }, live }) => {
      const { kind } = event;
      const moved = flightsOf(event, before);
      before = hand;
      if (kind.case === "handStarted") setFlights([]);
      if (!live) return;
      if (moved.length > 0) setFlights((flying) => [...flying, ...moved]);
      if (kind.case === "handStarted" || kind.case === "boardDealt") play("card");
      if (kind.case === "acted") {
        play(
          kind.value.amount > 0 ? "chips" : kind.value.kind === ActionKind.CHECK ? "knock" : "card",
        );
      }
      if (kind.case === "potAwarded") play("chips");
    });
  }, [table]);
  return flights;
}

function Room({ table, state }: { table: LiveTable; state: Table }) {
  const flights = useEffects(table);
  const check = useStore(table.lastCheck);
  const lastSaid = useStore(logOf(table)).findLast((line) => line.speaker !== undefined)?.id ?? 0;
  const [chat, setChat] = useState({ open: false, seen: lastSaid });
  const [dialog, setDialog] = useState<"options" | { seat: number }>();
  const parts = { table, state, onClose: () => setDialog(undefined) };
  const [name, detail] = [state.settings?.name ?? "", stakes(state.settings)];
  const unread = !chat.open && lastSaid > chat.seen;
  return (
    <div className="room">
      <div className="play">
        <Title text={name} detail={name === detail ? undefined : detail} back="poker">
          {check && (
            <a
              className="bare"
              href={`#/hands/${check.handId}/${table.id}`}
              aria-label={`Replay the last hand: deal ${check.status}`}
            >
              <CheckMark check={check} of="Deal" />
            </a>
          )}
          <IconButton
            icon={chat.open ? "close" : "chat"}
            className={unread ? "chat-toggle unread" : "chat-toggle"}
            label={unread ? "Chat, with new messages" : "Chat"}
            aria-expanded={chat.open}
            onClick={() => setChat({ open: !chat.open, seen: lastSaid })}
          />
          <IconButton icon="more" label="Table options" onClick={() => setDialog("options")} />
        </Title>
        <MyTables current={table} />
        <Felt
          table={state}
          viewerId={casino.session.player.get()?.playerId ?? ""}
          flights={flights}
          onSit={table.seat ? undefined : (seat) => setDialog({ seat })}
        >
          <p className="caption">
            {state.maintenance
              ? `Paused for maintenance. ${state.maintenance.message}`
              : state.seats.length < 2
                ? "Waiting for players"
                : "Shuffling…"}
          </p>
          {state.seats.length < 2 && table.inviteCode && (
            <button onClick={() => setDialog("options")}>Invite friends</button>
          )}
        </Felt>
        <section className="actions" aria-label="Your moves">
          <Actions table={table} state={state} onSit={() => setDialog({ seat: 0 })} />
        </section>
      </div>
      <Chat table={table} open={chat.open} />
      {dialog === "options" ? (
        <Options {...parts} />
      ) : (
        dialog && <BuyIn {...parts} seat={dialog.seat} />
      )}
    </div>
  );
}

function Following({ table }: { table: LiveTable }) {
  const state = useStore(table);
  if (useStore(table.status) !== "gone")
    return state ? <Room table={table} state={state} /> : <Loading />;
  return (
    <Empty>
      <h1>This table has closed</h1>
      <a className="button" href="#/poker">
        Find another
      </a>
    </Empty>
  );
}

export function TableScreen({ id, inviteCode }: { id: string; inviteCode: string }) {
  const query = useQuery(async () => {
    const table = casino.tables.watch(id, inviteCode);
    // After a reload, a seated player's link may have no code to pass on to friends.
    if ((await table.until(() => true).catch(() => undefined))?.settings?.inviteOnly) {
      table.inviteCode ||= (await casino.api.tables.getTable({ tableId: id })).inviteCode;
    }
    return table;
  });
  return <Loaded query={query}>{(table) => <Following table={table} />}</Loaded>;
}
