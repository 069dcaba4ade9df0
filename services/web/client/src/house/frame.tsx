// What surrounds a game of blackjack or roulette: the title, the chat and the dialogs.

import type { HouseGameName } from "@croupier/sdk";
import type { Table } from "@croupier/sdk/house";
import type { Settings } from "@croupier/sdk/tables";
import { useEffect, useState } from "react";

import { BlackjackTable } from "../blackjack/table";
import { casino, refreshServerInfo } from "../casino";
import { useQuery, useStore } from "../hooks";
import { RouletteTable } from "../roulette/table";
import type { Someone } from "../table/any";
import { approaching } from "../table/approach";
import { Chat, useChatToggle } from "../table/chat";
import { type Bubble, Emotes, useBubbles } from "../table/emotes";
import { t } from "../text";
import { maintenanceText } from "../ui/explain";
import { IconButton } from "../ui/icon";
import { CheckMark, Empty, Loaded, Loading, Title } from "../ui/parts";
import { Person } from "../ui/person";
import { AddChips, BuyIn } from "./buy-in";
import type { LiveHouse } from "./games";
import { ownCheck } from "./news";
import { Options } from "./options";
import { edgeOf, limitsOf } from "./rules";

/** What a game is given. It draws a `.felt-frame` and an `.actions` section. */
export interface GameProps<Live> {
  table: Live;
  state: Table;
  settings: Settings;
  /** The emotes of the last few seconds. */
  bubbles: Bubble[];
  /** Offers a seat, or more chips to a player who has one. */
  onSit: (seat?: number) => void;
  /** Opens what the player can do about someone else. */
  onPick: (who: Someone) => void;
}

type Open = "options" | "chips" | { sit: number } | { who: Someone } | undefined;

function Room({ table, state, settings }: { table: LiveHouse; state: Table; settings: Settings }) {
  const bubbles = useBubbles(table);
  const chat = useChatToggle(table);
  const [dialog, setDialog] = useState<Open>(() => {
    const hasRoom = !table.seat && state.seats.length < settings.seatCount;
    return approaching.get() === table.id && hasRoom ? { sit: 0 } : undefined;
  });
  useEffect(() => {
    approaching.set("");
    void refreshServerInfo();
  }, []);
  const onClose = () => setDialog(undefined);
  const onPick = (who: Someone) => setDialog({ who });
  const onSit = (sit = 0) => setDialog(table.seat ? "chips" : { sit });
  const game = { state, settings, bubbles, onSit, onPick };
  const neighbour = (who: Someone) => {
    const seat = state.seats.find(({ playerId }) => playerId === who.playerId);
    return (
      <Person playerId={who.playerId} name={who.name} quote={who.quote} onClose={onClose}>
        {seat && <Emotes table={table} targetSeat={seat.seat} onSent={onClose} />}
      </Person>
    );
  };
  return (
    <div className="room">
      <Title
        text={settings.name}
        detail={`${edgeOf(settings)} · ${limitsOf(settings)}`}
        back={table.game}
      >
        <LastCheck table={table} />
        {chat.button}
        <IconButton icon="more" label={t.poker.options} onClick={() => setDialog("options")} />
      </Title>
      <div className="remarks">
        {state.maintenance && <p className="banner">{maintenanceText(state.maintenance)}</p>}
      </div>
      {table.game === "blackjack" ? (
        <BlackjackTable table={table} {...game} />
      ) : (
        <RouletteTable table={table} {...game} />
      )}
      <Chat table={table} open={chat.open} onPick={onPick} />
      {dialog === "options" && <Options {...{ table, state, settings, onClose }} />}
      {dialog === "chips" && <AddChips {...{ table, settings, onClose }} />}
      {typeof dialog === "object" &&
        ("who" in dialog ? (
          neighbour(dialog.who)
        ) : (
          <BuyIn
            game={table.game}
            settings={settings}
            where={{ tableId: table.id, inviteCode: table.inviteCode, seat: dialog.sit }}
            onClose={onClose}
          />
        ))}
    </div>
  );
}

/** The check of the last round that the player bet on, which leads to its record. */
function LastCheck({ table }: { table: LiveHouse }) {
  const check = useStore(ownCheck(table));
  return (
    check && (
      <a
        className="bare"
        href={`#/rounds/${table.game}/${check.roundId}`}
        aria-label={t.house.seeLast(t.common.checked("Round", check.status).toLowerCase())}
      >
        <CheckMark check={check} of="Round" />
      </a>
    )
  );
}

function Following({ table }: { table: LiveHouse }) {
  const state = useStore(table);
  if (useStore(table.status) !== "gone")
    return state?.settings ? <Room {...{ table, state }} settings={state.settings} /> : <Loading />;
  return (
    <Empty>
      <h1>{state ? t.poker.closed : t.poker.notFound}</h1>
      <a className="button" href={`#/${table.game}`}>
        {t.poker.findAnother}
      </a>
    </Empty>
  );
}

export function HouseTableScreen(props: { game: HouseGameName; id: string; inviteCode: string }) {
  const { game, id, inviteCode } = props;
  const query = useQuery<LiveHouse>(() => Promise.resolve(casino[game].watch(id, inviteCode)));
  return <Loaded query={query}>{(table) => <Following table={table} />}</Loaded>;
}
