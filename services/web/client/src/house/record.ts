import { hasReason, type HouseGameName } from "@croupier/sdk";
import type { RoundRecord } from "@croupier/sdk/house";

import { casino } from "../casino";

/** A round reaches the history moments after it ends. */
const WAITS_MS = [300, 700, 1500];

/** The record of a round that the player bet on, even one that has only just ended. */
export async function recordOf(game: HouseGameName, roundId: string): Promise<RoundRecord> {
  for (const waitMs of WAITS_MS) {
    try {
      return await casino[game].round(roundId);
    } catch (error) {
      if (!hasReason(error, "ROUND_NOT_FOUND")) throw error;
    }
    await new Promise((resolve) => setTimeout(resolve, waitMs));
  }
  return casino[game].round(roundId);
}
