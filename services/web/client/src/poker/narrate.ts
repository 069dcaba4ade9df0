import { ActionKind, type Event, Street, type Table } from "@croupier/sdk/tables";

import { chips, sentence } from "../format";
import { shortName } from "./card";

const POSTS: Partial<Record<ActionKind, string>> = {
  [ActionKind.CALL]: "calls",
  [ActionKind.BET]: "bets",
  [ActionKind.ANTE]: "antes",
  [ActionKind.SMALL_BLIND]: "posts",
  [ActionKind.BIG_BLIND]: "posts",
  [ActionKind.POST]: "posts",
  [ActionKind.STRADDLE]: "straddles",
};

/** An event in words, for the log and for screen readers. Most have none. */
export function narrate({ kind }: Event, table: Table): string | undefined {
  // The marks keep a right-to-left name from reordering the words around it.
  const isolated = (name: string) => `\u2068${name}\u2069`;
  const name = (seat: number) =>
    isolated(table.seats.find((each) => each.seat === seat)?.name ?? `Seat ${seat}`);
  switch (kind.case) {
    case "seatTaken":
      return `${isolated(kind.value.name)} sits down`;
    case "handStarted":
      return `Hand ${chips(kind.value.number)}`;
    case "cardsDealt":
      return `You hold ${kind.value.cards.map(shortName).join(" ")}`;
    case "boardDealt":
      return `${sentence(Street[kind.value.street].toLowerCase())}: ${kind.value.cards.map(shortName).join(" ")}`;
    case "acted": {
      const { seat, kind: action, amount, bet, allIn, timedOut } = kind.value;
      const post = POSTS[action];
      const deed = post
        ? `${post} ${chips(amount)}`
        : action === ActionKind.RAISE
          ? `raises to ${chips(bet)}`
          : action === ActionKind.FOLD
            ? "folds"
            : "checks";
      return `${name(seat)} ${timedOut ? "runs out of time and " : ""}${deed}${allIn ? ", all-in" : ""}`;
    }
    case "cardsShown":
      return `${name(kind.value.seat)} shows ${kind.value.cards.map(shortName).join(" ")}`;
    case "cardsMucked":
      return `${name(kind.value.seat)} mucks`;
    case "potAwarded": {
      const { seat, amount, hand } = kind.value;
      return `${name(seat)} wins ${chips(amount)}${hand ? `: ${hand.description}` : ""}`;
    }
    default:
      return undefined;
  }
}
