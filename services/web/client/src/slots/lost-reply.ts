import { CroupierError } from "@croupier/sdk";
import { type Spin, SpinState } from "@croupier/sdk/slots";

import { casino } from "../casino";

const RETRY_MS = 1000;

/** Asks what became of the spin that got no answer, until it knows. `undefined` if it was not played. */
export async function learnOutcome(): Promise<Spin | undefined> {
  for (;;) {
    try {
      const spin = await casino.slots.findUnanswered();
      if (spin?.state !== SpinState.PENDING) return spin?.result && spin;
    } catch (error) {
      if (!CroupierError.from(error).transient) throw error;
    }
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  }
}
