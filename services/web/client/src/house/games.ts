// Blackjack and roulette, the games that are played against the house.

import type { HouseGameName, LiveBlackjack, LiveRoulette } from "@croupier/sdk";
import { Phase, type Player } from "@croupier/sdk/blackjack";
import type { Table } from "@croupier/sdk/house";
import type { Settings } from "@croupier/sdk/tables";

import { isolated } from "../format";
import { roomPath } from "../route";
import { t } from "../text";

export type LiveHouse = LiveBlackjack | LiveRoulette;

export const HOUSE_GAMES = ["blackjack", "roulette"] as const;

export function isHouseGame(name: string | undefined): name is HouseGameName {
  return HOUSE_GAMES.some((game) => game === name);
}

export function pathOf(table: LiveHouse): string {
  return roomPath(table.game, table);
}

export function minBet({ blackjack, roulette }: Settings): bigint {
  return (blackjack ?? roulette)?.minBet ?? 0n;
}

/** Whether the player has chips on a round that has not ended. */
export function hasBet(table: LiveHouse): boolean {
  return table.game === "blackjack"
    ? !!table.player && table.round?.phase !== Phase.ENDED
    : !!table.bettor && !table.round?.result;
}

/** All that a player has put up in a round of blackjack. */
export function stakedBy({ bet, hands, insurance }: Player): bigint {
  return hands.length > 0 ? hands.reduce((sum, hand) => sum + hand.bet, insurance) : bet;
}

/** The player's chips at the table, with those that are on the round. */
export function chipsAt(table: LiveHouse): bigint {
  const behind = table.seat ? table.seat.stack + table.seat.pendingChips : 0n;
  if (!hasBet(table)) return behind;
  if (table.game === "blackjack") return behind + (table.player ? stakedBy(table.player) : 0n);
  return (table.bettor?.bets ?? []).reduce((sum, { amount }) => sum + amount, behind);
}

/** Who sits in a seat, for a sentence. */
export function nameAt({ seats }: Table, number: number): string {
  return isolated(seats.find(({ seat }) => seat === number)?.name ?? t.play.seat(number));
}
