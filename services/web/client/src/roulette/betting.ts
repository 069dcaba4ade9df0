import { hasReason, type LiveRoulette } from "@croupier/sdk";
import type { Spot } from "@croupier/sdk/roulette";
import { useRef } from "react";

import { chips } from "../format";
import { play } from "../sound";
import { t } from "../text";
import { spotName } from "./names";

/** Says `text` in place of the general words for one refusal. */
function reword(reason: Parameters<typeof hasReason>[1], text: string) {
  return (error: unknown) => {
    throw hasReason(error, reason) ? new Error(text) : error;
  };
}

/** The player's calls. A bet goes at once; the others wait for the bets that were made before them. */
export function useBetting(table: LiveRoulette) {
  const sent = useRef<Promise<unknown>>(undefined);
  const afterBets = (call: () => Promise<void>) => async () => {
    const roundId = table.round?.roundId;
    await sent.current;
    if (table.round?.roundId !== roundId) throw new Error(t.roulette.closed);
    await call();
  };
  return {
    place: async (spot: Spot, amount: number) => {
      const call = table.placeBets([{ spotId: spot.spotId, amount }]);
      sent.current = Promise.allSettled([sent.current, call]).then(() => undefined);
      const limits = t.roulette.outOfRange(spotName(spot), chips(spot.minBet), chips(spot.maxBet));
      await call.catch(reword("BET_OUT_OF_RANGE", limits));
      play("chips");
    },
    repeat: afterBets(() => table.repeatBets().catch(reword("NO_BETS", t.roulette.noRepeat))),
    undo: afterBets(() => table.undoBets()),
    clear: afterBets(() => table.clearBets()),
    finish: afterBets(() => table.finishBetting()),
  };
}

export type Betting = ReturnType<typeof useBetting>;
