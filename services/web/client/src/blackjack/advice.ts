// What each choice was worth, and what the worse ones cost.

import type { Action, ActionValue, Decision } from "@croupier/sdk/blackjack";
import type { RoundRecord } from "@croupier/sdk/house";

import { signed } from "../format";
import { t } from "../text";
import { wordFor } from "../text/language";

/** Less than this shows as 0. */
const LEAST_COST = 0.005;

export interface Choice {
  decision: Decision;
  /** Best first. */
  values: ActionValue[];
  /** What it gave up against the best, on average; zero if that is too little to show. */
  cost: number;
}

export function actionName(action: Action): string {
  return wordFor(t.blackjack.actions, action) ?? "?";
}

export function worth({ expectedNet }: ActionValue): string {
  return signed(Math.abs(expectedNet) < LEAST_COST ? 0 : expectedNet);
}

/** The player's decisions in a round, in order. */
export function choicesIn({ round, advice }: RoundRecord): Choice[] {
  const decisions = round.case === "blackjack" ? round.value.decisions : [];
  return advice.flatMap(({ turnId, values }) => {
    const decision = decisions[turnId - 1];
    const [best, taken] = [values[0], values.find(({ action }) => action === decision?.action)];
    if (!decision || !best || !taken) return [];
    const cost = best.expectedNet - taken.expectedNet;
    return { decision, values, cost: cost < LEAST_COST ? 0 : cost };
  });
}
