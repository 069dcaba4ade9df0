// What every poker table's screen is made of, for cash or in a tournament.

import type { LiveTable } from "@croupier/sdk";
import { ActionKind, type Table } from "@croupier/sdk/tables";
import { type ReactNode, useEffect, useState } from "react";

import { casino, refreshServerInfo } from "../casino";
import { chips } from "../format";
import { useStore } from "../hooks";
import { play } from "../sound";
import type { Someone } from "../table/any";
import { Cards } from "../table/card";
import { Chat, useChatToggle } from "../table/chat";
import { useBubbles } from "../table/emotes";
import { t } from "../text";
import { IconButton } from "../ui/icon";
import { CheckMark, Title } from "../ui/parts";
import { Felt, type Flight, flightsOf } from "./felt";
import { Neighbour } from "./neighbour";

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

interface Props {
  table: LiveTable;
  state: Table;
  title: string;
  detail: string;
  back: string;
  /** Above the felt. */
  remarks: ReactNode;
  /** In the middle of the felt, while there is no hand. */
  idle: ReactNode;
  /** Under the felt. */
  actions: ReactNode;
  onOptions: () => void;
  /** Offers the free seats. */
  onSit?: (seat: number) => void;
  /** Any open dialog. */
  children: ReactNode;
}

export function PokerRoom(props: Props) {
  const { table, state, onSit } = props;
  const flights = useEffects(table);
  const bubbles = useBubbles(table);
  const check = useStore(table.lastCheck);
  const chat = useChatToggle(table);
  const [picked, onPick] = useState<Someone>();
  useEffect(() => void refreshServerInfo(), []);
  const { hand } = state;
  const glance = hand && (
    <>
      <Cards cards={hand.board} />
      {hand.totalPot > 0 && `${t.play.pot} ${chips(hand.totalPot)}`}
    </>
  );
  return (
    <div className="room">
      <Title text={props.title} detail={props.detail} back={props.back}>
        {check && (
          <a
            className="bare"
            href={`#/hands/${check.handId}/${table.id}`}
            aria-label={t.poker.replayLast(t.common.checked("Deal", check.status).toLowerCase())}
          >
            <CheckMark check={check} of="Deal" />
          </a>
        )}
        {chat.button}
        <IconButton icon="more" label={t.poker.options} onClick={props.onOptions} />
      </Title>
      <div className="remarks">{props.remarks}</div>
      <Felt
        table={state}
        viewerId={casino.session.player.get()?.playerId ?? ""}
        {...{ flights, bubbles, onPick, onSit }}
      >
        {props.idle}
      </Felt>
      <section className="actions" aria-label={t.play.moves}>
        {props.actions}
      </section>
      <Chat table={table} open={chat.open} onPick={onPick} glance={glance} />
      {picked && <Neighbour {...{ table, state }} who={picked} onClose={() => onPick(undefined)} />}
      {props.children}
    </div>
  );
}
