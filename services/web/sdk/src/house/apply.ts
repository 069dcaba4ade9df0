// Applies events as croupier/house/v1/table.proto says. It takes no knowledge of the games.

import type { Event, Table } from "../../gen/house.js";
import { withSeat } from "../rooms.js";
import { applyToSeating } from "../tables/seating.js";

/** The table, as the player `viewerId` sees it, after `event`. Unchanged parts are shared. */
export function applyHouseEvent(table: Table, event: Event, viewerId: string): Table {
  const { kind } = event;
  switch (kind.case) {
    case "blackjackChanged":
      return { ...table, round: { case: "blackjack", value: kind.value } };
    case "rouletteChanged":
      return { ...table, round: { case: "roulette", value: kind.value } };
    case "betsChanged": {
      const { bettor, closeTime } = kind.value;
      if (table.round.case !== "roulette" || !bettor) return table;
      const round = table.round.value;
      const bettors = withSeat(round.bettors, bettor).filter(({ bets }) => bets.length > 0);
      return { ...table, round: { case: "roulette", value: { ...round, bettors, closeTime } } };
    }
    case "roundCleared":
      return { ...table, round: { case: undefined } };
    case "roundsVoided":
      return { ...table, round: { case: undefined }, restoreTime: kind.value.restoreTime };
    default:
      return applyToSeating(table, event, viewerId);
  }
}
