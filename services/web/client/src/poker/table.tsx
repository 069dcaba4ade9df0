import type { LiveTable } from "@croupier/sdk";
import { ActionKind, type Settings, type Table } from "@croupier/sdk/tables";
import { useEffect, useState } from "react";

import { casino, refreshServerInfo } from "../casino";
import { chips } from "../format";
import { useQuery, useStore } from "../hooks";
import { roomPath } from "../route";
import { play } from "../sound";
import type { Someone } from "../table/any";
import { approaching } from "../table/approach";
import { Cards } from "../table/card";
import { Chat, useChatToggle } from "../table/chat";
import { useBubbles } from "../table/emotes";
import { t } from "../text";
import { maintenanceText } from "../ui/explain";
import { IconButton } from "../ui/icon";
import { Missing } from "../ui/missing";
import { CheckMark, Empty, Loaded, Loading, Title } from "../ui/parts";
import { Actions, canDeal, hasRoom } from "./actions";
import { BuyIn, TopUp } from "./buy-in";
import { Felt, type Flight, flightsOf } from "./felt";
import { Pending } from "./leaving";
import { Neighbour } from "./neighbour";
import { Options } from "./options";
import { Colluding, rakeRate, stakes } from "./stakes";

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

type Open = "options" | "rebuy" | { sit: number } | { who: Someone } | undefined;

function Room({ table, state, settings }: { table: LiveTable; state: Table; settings: Settings }) {
  const flights = useEffects(table);
  const bubbles = useBubbles(table);
  const check = useStore(table.lastCheck);
  const chat = useChatToggle(table);
  const [dialog, setDialog] = useState<Open>(
    approaching.get() === table.id && !table.seat && hasRoom(state) ? { sit: 0 } : undefined,
  );
  useEffect(() => {
    approaching.set("");
    void refreshServerInfo();
  }, []);
  const onClose = () => setDialog(undefined);
  const onPick = (who: Someone) => setDialog({ who });
  const details = [stakes(settings), rakeRate(settings.rake)];
  const { hand } = state;
  const glance = hand && (
    <>
      <Cards cards={hand.board} />
      {hand.totalPot > 0 && `${t.play.pot} ${chips(hand.totalPot)}`}
    </>
  );
  return (
    <div className="room">
      <Title
        text={settings.name}
        detail={details.filter((each) => each && each !== settings.name).join(" · ")}
        back="poker"
      >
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
        <IconButton icon="more" label={t.poker.options} onClick={() => setDialog("options")} />
      </Title>
      <div className="remarks">
        <Colluding settings={settings} />
        {state.maintenance && <p className="banner">{maintenanceText(state.maintenance)}</p>}
        <Pending table={table} />
      </div>
      <Felt
        table={state}
        viewerId={casino.session.player.get()?.playerId ?? ""}
        {...{ flights, bubbles, onPick }}
        onSit={table.seat ? undefined : (sit) => setDialog({ sit })}
      >
        {!state.maintenance && (
          <p className="caption">
            {canDeal(state) ? t.poker.shuffling : t.poker.waitingForPlayers}
          </p>
        )}
        {state.seats.length < 2 && table.inviteCode && (
          <button onClick={() => setDialog("options")}>{t.poker.invite}</button>
        )}
      </Felt>
      <section className="actions" aria-label={t.play.moves}>
        <Actions {...{ table, state }} onSit={() => setDialog(table.seat ? "rebuy" : { sit: 0 })} />
      </section>
      <Chat table={table} open={chat.open} onPick={onPick} glance={glance} />
      {dialog === "options" && <Options {...{ table, state, settings, onClose }} />}
      {dialog === "rebuy" && <TopUp {...{ table, settings, onClose }} />}
      {typeof dialog === "object" &&
        ("who" in dialog ? (
          <Neighbour {...{ table, state, onClose }} who={dialog.who} />
        ) : (
          <BuyIn
            settings={settings}
            where={{ tableId: table.id, inviteCode: table.inviteCode, seat: dialog.sit }}
            onSeated={onClose}
            onClose={onClose}
          />
        ))}
    </div>
  );
}

function Following({ table }: { table: LiveTable }) {
  const state = useStore(table);
  if (useStore(table.status) !== "gone")
    return state?.settings ? <Room {...{ table, state }} settings={state.settings} /> : <Loading />;
  const another = (
    <a className="button" href="#/poker">
      {t.poker.findAnother}
    </a>
  );
  return state ? (
    <Empty>
      <h1>{t.poker.closed}</h1>
      {another}
    </Empty>
  ) : (
    <Missing
      title={t.poker.notFound}
      text={t.poker.needsCode}
      find={async (code) => roomPath("table", await casino.tables.watchInvite(code))}
    >
      {another}
    </Missing>
  );
}

export function TableScreen({ id, inviteCode }: { id: string; inviteCode: string }) {
  const query = useQuery(async () => {
    const table = casino.tables.watch(id, inviteCode);
    // A host or a seated player gets in with no code, or a wrong one, and needs the right one for friends.
    const state = await table.until(() => true).catch(() => undefined);
    if (state?.settings?.inviteOnly) {
      const known = await casino.api.tables.getTable({ tableId: id, inviteCode: table.inviteCode });
      table.inviteCode = known.inviteCode;
    }
    return table;
  });
  return <Loaded query={query}>{(table) => <Following table={table} />}</Loaded>;
}
