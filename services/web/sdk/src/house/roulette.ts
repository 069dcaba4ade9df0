import { createClient } from "@connectrpc/connect";

import {
  type Bettor,
  type GetLayoutResponse,
  RouletteService,
  type Round,
} from "../../gen/roulette.js";
import { HouseTable } from "./live.js";

/**
 * A roulette table, kept up to date, and what the player can do there. Each call is for the round
 * that is on screen, and resolves once the state shows it.
 */
export class LiveRoulette extends HouseTable {
  readonly game = "roulette";
  readonly #api = createClient(RouletteService, this.context.transport);

  /** The round that takes bets, or the last one until the pause after it is over. */
  get round(): Round | undefined {
    const round = this.get()?.round;
    return round?.case === "roulette" ? round.value : undefined;
  }

  /** The player's part in the round, if they have bet on it. */
  get bettor(): Bettor | undefined {
    return this.round?.bettors.find(({ playerId }) => playerId === this.context.playerId.get());
  }

  /** Every spot with its odds and limits, and the pockets in the wheel's order. */
  layout(): Promise<GetLayoutResponse> {
    return this.#api.getLayout({ tableId: this.id });
  }

  /** Adds all of these bets, or none. With `finish`, it also does what `finishBetting` does. */
  async placeBets(
    given: readonly { spotId: string; amount: bigint | number }[],
    { finish = false } = {},
  ): Promise<void> {
    const bets = given.map(({ spotId, amount }) => ({ spotId, amount: BigInt(amount) }));
    const request = { ...this.address(), bets, finish };
    await this.wager((entropy) => this.#api.placeBets({ ...request, entropy }));
  }

  /** Adds the bets that the player had in their last round here. */
  async repeatBets({ finish = false } = {}): Promise<void> {
    const request = { ...this.address(), finish };
    await this.wager((entropy) => this.#api.repeatBets({ ...request, entropy }));
  }

  /** Takes back what the last `placeBets` or `repeatBets` added. */
  async undoBets(): Promise<void> {
    await this.shown(await this.#api.undoBets(this.address()));
  }

  async clearBets(): Promise<void> {
    await this.shown(await this.#api.clearBets(this.address()));
  }

  /** Says that the player is ready. The wheel spins once everyone is, or else at `closeTime`. */
  async finishBetting(): Promise<void> {
    await this.shown(await this.#api.finishBetting(this.address()));
  }
}
