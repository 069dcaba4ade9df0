import type { Card } from "@croupier/sdk/cards";
import { ActionKind, type Event, type Table } from "@croupier/sdk/tables";

import { chips, isolated } from "../format";
import { shortName } from "../table/card";
import { t } from "../text";
import { wordFor } from "../text/language";

const faces = (cards: Card[]) => cards.map(shortName).join(" ");

/** An event in words, for the log and for screen readers. Most have none. */
export function narrate({ kind }: Event, table: Table): string | undefined {
  const name = (seat: number) =>
    isolated(table.seats.find((each) => each.seat === seat)?.name ?? t.play.seat(seat));
  switch (kind.case) {
    case "seatTaken":
      return t.play.sitsDown(isolated(kind.value.name));
    case "handStarted":
      return t.play.hand(chips(kind.value.number));
    case "cardsDealt":
      return t.play.youHold(faces(kind.value.cards));
    case "boardDealt":
      return `${wordFor(t.play.streets, kind.value.street) ?? ""} ${faces(kind.value.cards)}`;
    case "acted": {
      const { seat, kind: action, amount, bet, allIn, timedOut } = kind.value;
      const verb = wordFor(t.play.deeds, action) ?? t.play.posts;
      const free = action === ActionKind.FOLD || action === ActionKind.CHECK;
      const deed = free ? verb : `${verb} ${chips(action === ActionKind.RAISE ? bet : amount)}`;
      return t.play.acted(name(seat), deed, timedOut, allIn);
    }
    case "cardsShown":
      return t.play.shows(name(kind.value.seat), faces(kind.value.cards));
    case "cardsMucked":
      return t.play.mucks(name(kind.value.seat));
    case "potAwarded": {
      const { seat, amount, hand } = kind.value;
      return t.play.won(name(seat), chips(amount), hand ? t.cards.hand(hand) : "");
    }
    case "handEnded":
      return kind.value.rake > 0 ? t.play.raked(chips(kind.value.rake)) : undefined;
    default:
      return undefined;
  }
}
