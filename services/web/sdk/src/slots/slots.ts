import { type Client, Code, createClient } from "@connectrpc/connect";
import { randomBytes } from "@noble/hashes/utils.js";

import { type Machine, SlotsService, type Spin } from "../../gen/slots.js";
import { CroupierError, hasReason } from "../errors.js";
import { type Check, failed, toHex } from "../proofs.js";
import type { Context } from "../rooms.js";
import { Notebook } from "../storage.js";
import { resultOf, rulesOf, type SpinWitness, verifySpin } from "./verify.js";

/** Slot machines. List them with `api.slots.listMachines`. */
export class Slots {
  readonly #api: Client<typeof SlotsService>;
  readonly #notes: Notebook<SpinWitness>;
  /** The seed in use, and the counter that its next spin should have. */
  #seed: { commitment: Uint8Array; spinCount: bigint } | undefined;

  /** @internal */
  constructor(context: Context) {
    this.#api = createClient(SlotsService, context.transport);
    this.#notes = new Notebook(context.storage, `${context.prefix}spins`);
    context.playerId.subscribe(() => (this.#seed = undefined));
  }

  /**
   * Spins once, with fresh randomness of this client's own. Pass the machine whose odds the player
   * was shown: if the operator has changed it since, this fails with MACHINE_CHANGED.
   */
  async spin(machine: Machine): Promise<Spin> {
    try {
      return await this.#spin(machine);
    } catch (error) {
      // Another tab or device revealed the seed.
      if (hasReason(error, "COMMITMENT_PASSED")) return this.#spin(machine);
      throw error;
    }
  }

  /** Checks a settled spin. If its seed is still in use, the seed is replaced and revealed. */
  async verify(spin: Spin): Promise<Check> {
    let { serverSeed } = spin;
    if (serverSeed.length === 0) {
      const { revealed, seed } = await this.#api.rotateSeed({ commitment: spin.commitment });
      this.#seed = seed;
      serverSeed = revealed?.serverSeed ?? serverSeed;
    }
    const { machineId, machineVersion: version } = spin;
    const { machine } = await this.#api.getMachine({ machineId, version });
    if (!machine) return failed("MALFORMED");
    return verifySpin(spin, machine, serverSeed, this.#notes.get(spin.spinId));
  }

  async #spin(machine: Machine): Promise<Spin> {
    const seed = this.#seed ?? (await this.#api.getSeed({})).seed;
    // A refusal may use up a counter too, so only a success says what the next one is.
    this.#seed = undefined;
    const playerSeed = randomBytes(16);
    const { machineId, version: machineVersion } = machine;
    const request = { machineId, machineVersion, playerSeed, commitment: seed?.commitment };
    const { spin } = await this.#api.spin(request);
    if (!spin || !seed) throw new CroupierError("no spin came", { code: Code.Internal });
    this.#seed = { commitment: seed.commitment, spinCount: spin.counter + 1n };
    this.#notes.set(spin.spinId, {
      commitment: toHex(seed.commitment),
      playerSeed: toHex(playerSeed),
      counter: String(seed.spinCount),
      rules: rulesOf(machine),
      result: resultOf(spin),
    });
    return spin;
  }
}
