import { Code, createClient } from "@connectrpc/connect";

import {
  type Action,
  type ActionValue,
  BlackjackService,
  type Player,
  type Round,
  type Turn,
} from "../../gen/blackjack.js";
import { CroupierError } from "../errors.js";
import { HouseTable } from "./live.js";

/** A blackjack table, kept up to date, and what the player can do there. */
export class LiveBlackjack extends HouseTable {
  readonly game = "blackjack";
  readonly #api = createClient(BlackjackService, this.context.transport);

  /** The round being played, or the last one until the pause after it is over. */
  get round(): Round | undefined {
    const round = this.get()?.round;
    return round?.case === "blackjack" ? round.value : undefined;
  }

  /** The player's part in the round, if they have bet on it. */
  get player(): Player | undefined {
    return this.round?.players.find(({ playerId }) => playerId === this.context.playerId.get());
  }

  /** The turn, if it is the player's. */
  get turn(): Turn | undefined {
    const turn = this.round?.turn;
    return turn?.seat === this.player?.seat ? turn : undefined;
  }

  /**
   * Bets on the round that is on screen, in place of any earlier bet; zero takes that back. Resolves
   * once the state shows it.
   */
  async bet(amount: bigint | number): Promise<void> {
    const request = { ...this.address(), amount: BigInt(amount) };
    await this.wager((entropy) => this.#api.placeBet({ ...request, entropy }));
  }

  /** Answers the turn that is on screen, and never a later one. Resolves once the state shows it. */
  async act(action: Action): Promise<void> {
    const turnId = this.turn?.turnId;
    if (turnId === undefined) {
      const refusal = { code: Code.FailedPrecondition, reason: "NOT_YOUR_TURN" };
      throw new CroupierError("it is not your turn", refusal);
    }
    await this.shown(await this.#api.act({ ...this.address(), turnId, action }));
  }

  /** What each legal action at the player's turn wins on average, best first. */
  async hint(): Promise<ActionValue[]> {
    return (await this.#api.getHint({ tableId: this.id })).advice?.values ?? [];
  }
}
