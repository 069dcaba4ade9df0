import { type Client, Code, createClient } from "@connectrpc/connect";

import { type Machine, type Seed, SlotsService, type Spin, SpinState } from "../../gen/slots.js";
import { CroupierError, hasReason } from "../errors.js";
import { type Check, failed, sameBytes, toHex } from "../proofs.js";
import type { Context } from "../rooms.js";
import { Notebook } from "../storage.js";
import { resultOf, rulesOf, type SpinWitness, verifySpin } from "./verify.js";

/** What this client knew and chose when it asked for a spin. */
interface Pull {
  machine: Machine;
  seed: Pick<Seed, "commitment" | "spinCount">;
  playerSeed: Uint8Array;
}

/** Slot machines. List them with `api.slots.listMachines`. */
export class Slots {
  readonly #api: Client<typeof SlotsService>;
  readonly #notes: Notebook<SpinWitness>;
  /** The seed in use, and the counter that its next spin should have. */
  #seed: Pull["seed"] | undefined;
  #unanswered: Pull | undefined;
  readonly #randomBytes: () => Uint8Array;

  /** @internal */
  constructor(context: Context) {
    this.#api = createClient(SlotsService, context.transport);
    this.#notes = new Notebook(context.storage, `${context.prefix}spins`);
    this.#randomBytes = context.randomBytes;
    context.playerId.subscribe(() => (this.#seed = this.#unanswered = undefined));
  }

  /**
   * Spins once, with fresh randomness of this client's own. Pass the machine whose odds the player
   * was shown: if the operator has changed it since, this fails with MACHINE_CHANGED. After a
   * `transient` error the spin may have been played all the same: ask `findUnanswered`.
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

  /**
   * Looks up the last spin, if it failed with a `transient` error, and never plays one. It gives
   * `undefined` if the server did not record it. Ask again while the spin's `state` is PENDING.
   */
  async findUnanswered(): Promise<Spin | undefined> {
    const pull = this.#unanswered;
    if (!pull) return undefined;
    const { spins } = await this.#api.listSpins({ pageSize: 100 });
    const spin = spins.find(({ playerSeed }) => sameBytes(playerSeed, pull.playerSeed));
    if (spin?.state === SpinState.SETTLED) this.#note(pull, spin);
    return spin;
  }

  /** Reveals the seed in use, or the one with this commitment, and gives the next if need be. */
  async revealSeed(commitment?: Uint8Array): Promise<{ revealed: Seed; seed: Seed }> {
    const { revealed, seed } = await this.#api.rotateSeed({ commitment });
    if (!revealed || !seed) throw new CroupierError("no seed came", { code: Code.Internal });
    this.#seed = seed;
    return { revealed, seed };
  }

  /** The proof of all of a revealed seed's spins, as the file that `croupier verify` reads. */
  async exportProof(commitment: Uint8Array): Promise<string> {
    let [file, pageToken] = ["", ""];
    do {
      const page = await this.#api.exportSpins({ commitment, pageToken });
      file += `${page.proof.trimEnd()}\n`;
      pageToken = page.nextPageToken;
    } while (pageToken);
    return file;
  }

  /** Checks a settled spin. If its seed is still in use, the seed is replaced and revealed. */
  async verify(spin: Spin): Promise<Check> {
    let { serverSeed } = spin;
    if (serverSeed.length === 0)
      ({ serverSeed } = (await this.revealSeed(spin.commitment)).revealed);
    const { machineId, machineVersion: version } = spin;
    const { machine } = await this.#api.getMachine({ machineId, version });
    if (!machine) return failed("MALFORMED");
    return verifySpin(spin, machine, serverSeed, this.#notes.get(spin.spinId));
  }

  async #spin(machine: Machine): Promise<Spin> {
    this.#unanswered = undefined;
    const seed = this.#seed ?? (await this.#api.getSeed({})).seed;
    if (!seed) throw new CroupierError("no seed came", { code: Code.Internal });
    // A refusal may use up a counter too, so only a success says what the next one is.
    this.#seed = undefined;
    const playerSeed = this.#randomBytes();
    const pull = { machine, seed, playerSeed };
    const { machineId, version: machineVersion } = machine;
    const request = { machineId, machineVersion, playerSeed, commitment: seed.commitment };
    const { spin } = await this.#api.spin(request).catch((error: unknown) => {
      if (CroupierError.from(error).transient) this.#unanswered = pull;
      throw error;
    });
    if (!spin) throw new CroupierError("no spin came", { code: Code.Internal });
    this.#seed = { commitment: seed.commitment, spinCount: spin.counter + 1n };
    this.#note(pull, spin);
    return spin;
  }

  #note({ machine, seed, playerSeed }: Pull, spin: Spin): void {
    this.#notes.set(spin.spinId, {
      commitment: toHex(seed.commitment),
      playerSeed: toHex(playerSeed),
      counter: String(seed.spinCount),
      rules: rulesOf(machine),
      result: resultOf(spin),
    });
  }
}
