// Applies events as event.proto says. It takes no knowledge of poker.

import { create } from "@bufbuild/protobuf";

import {
  ActionKind,
  type Event,
  type Hand,
  type HandPlayer,
  type HandRecord,
  type Table,
  TableSchema,
} from "../../gen/tables.js";
import { applyToSeating } from "./seating.js";

/** The table, as the player `viewerId` sees it, after `event`. Unchanged parts are shared. */
export function applyTableEvent(table: Table, event: Event, viewerId: string): Table {
  const { kind } = event;
  const hand = table.hand && applyToHand(table.hand, kind);
  switch (kind.case) {
    case "deckSealed":
      return { ...table, nextCommitment: kind.value.commitment };
    case "handStarted":
      return { ...table, hand: kind.value };
    case "handCleared":
      return { ...table, hand: undefined };
    case "waitingListChanged":
      return { ...table, waitingList: kind.value.waitingList };
    case "handsVoided":
      return { ...table, hand: undefined, restoreTime: kind.value.restoreTime };
    case "acted":
    case "betReturned":
    case "potAwarded": {
      const { seat, stack } = kind.value;
      const seats = table.seats.map((each) => (each.seat === seat ? { ...each, stack } : each));
      return { ...table, seats, hand };
    }
    default:
      return hand === table.hand ? applyToSeating(table, event, viewerId) : { ...table, hand };
  }
}

function applyToHand(hand: Hand, kind: Event["kind"]): Hand {
  const everyone = (change: Partial<HandPlayer>) =>
    hand.players.map((player) => ({ ...player, ...change }));
  const one = (seat: number, change: (player: HandPlayer) => Partial<HandPlayer>): Hand => ({
    ...hand,
    players: hand.players.map((each) => (each.seat === seat ? { ...each, ...change(each) } : each)),
  });
  switch (kind.case) {
    case "acted": {
      const { seat, bet, allIn, totalPot, kind: lastAction } = kind.value;
      const folds = lastAction === ActionKind.FOLD;
      const next = one(seat, ({ folded }) => ({ bet, allIn, lastAction, folded: folded || folds }));
      return { ...next, totalPot, turn: undefined };
    }
    case "cardsDealt":
      return one(kind.value.seat, () => ({ cards: kind.value.cards }));
    case "bestHandChanged":
      return one(kind.value.seat, () => ({ bestHand: kind.value.bestHand }));
    case "turnStarted":
      return { ...hand, turn: kind.value };
    case "betReturned": {
      const { seat, bet, totalPot } = kind.value;
      return { ...one(seat, () => ({ bet, allIn: false })), totalPot };
    }
    case "betsCollected":
      return { ...hand, pots: kind.value.pots, players: everyone({ bet: 0n }) };
    case "potsChanged":
      return { ...hand, pots: kind.value.pots };
    case "boardDealt": {
      const { street, cards } = kind.value;
      const players = everyone({ lastAction: ActionKind.UNSPECIFIED });
      return { ...hand, street, board: [...hand.board, ...cards], players };
    }
    case "cardsShown": {
      const { seat, cards, bestHand } = kind.value;
      return one(seat, () => ({ cards, bestHand, shown: true }));
    }
    case "cardsMucked":
      return one(kind.value.seat, () => ({ folded: true }));
    case "potAwarded":
      return one(kind.value.seat, ({ won }) => ({ won: won + kind.value.amount }));
    case "handEnded": {
      const players = everyone({ allIn: false });
      return { ...hand, ended: true, rake: kind.value.rake, pots: [], totalPot: 0n, players };
    }
    default:
      return hand;
  }
}

/** Each event of a finished hand, with the table just after it: the frames of a replayer. */
export function replay(record: HandRecord): { event: Event; table: Table }[] {
  let table = create(TableSchema, { tableId: record.summary?.tableId, seats: record.seats });
  return record.events.map((event) => {
    table = applyTableEvent(table, event, "");
    return { event, table };
  });
}
