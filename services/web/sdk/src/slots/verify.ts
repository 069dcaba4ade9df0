// The spin scheme of docs/games/slots.md.

import { sha256 } from "@noble/hashes/sha2.js";
import { utf8ToBytes } from "@noble/hashes/utils.js";

import type { Line, Machine, Spin } from "../../gen/slots.js";
import { drawsOf } from "../draws.js";
import { type Check, consistent, failed, sameBytes, SCRIPTED, toHex, verified } from "../proofs.js";

/** What a player knew before a spin. Bytes are in hexadecimal, so that it can be stored as JSON. */
export interface SpinWitness {
  commitment: string;
  playerSeed: string;
  /** The seed's `spinCount`. A server that could choose the counter could choose the result. */
  counter: string;
  /** The fingerprint of the machine that they were shown. */
  rules: string;
  /** What they were then told. */
  result: string;
}

/** A fingerprint of everything in a machine that decides a result. */
export function rulesOf({ price, symbols, reels, lines }: Machine): string {
  const rules = [
    String(price),
    symbols.map((symbol) => symbol.symbolId),
    reels.map((reel) => reel.weights),
    lines.map((line) => [line.symbolIds, line.count, line.mixed, String(line.pays)]),
  ];
  return toHex(sha256(utf8ToBytes(JSON.stringify(rules))));
}

export function resultOf({ result }: Spin): string {
  return [...(result?.reels.map((reel) => reel.symbolId) ?? []), result?.net].join(" ");
}

function matches({ symbolIds, mixed, count }: Line, showing: string[]): boolean {
  const groups = mixed ? [symbolIds] : symbolIds.map((id) => [id]);
  return groups.some((group) => showing.filter((id) => group.includes(id)).length >= count);
}

/** The result that two seeds and a counter fix. */
export function spinOutcome(
  machine: Machine,
  serverSeed: Uint8Array,
  playerSeed: Uint8Array,
  counter: bigint,
): { symbolIds: string[]; line: Line | undefined; net: bigint } {
  const below = drawsOf(serverSeed, playerSeed, counter);
  const symbolIds = machine.reels.map(({ weights }) => {
    const stops = weights.reduce((sum, weight) => sum + weight, 0);
    let stop = below(stops);
    return machine.symbols[weights.findIndex((weight) => (stop -= weight) < 0)]?.symbolId ?? "";
  });
  const line = machine.lines.find((each) => matches(each, symbolIds));
  return { symbolIds, line, net: (line?.pays ?? 0n) - machine.price };
}

/** Checks a settled spin against its revealed seed. */
export function verifySpin(
  spin: Spin,
  machine: Machine,
  serverSeed: Uint8Array,
  witness?: SpinWitness,
): Check {
  if (spin.scripted) return SCRIPTED;
  if (!spin.result) return failed("MALFORMED");
  if (!sameBytes(sha256(serverSeed), spin.commitment)) return failed("COMMITMENT_WRONG");
  const { symbolIds, net } = spinOutcome(machine, serverSeed, spin.playerSeed, spin.counter);
  const result = [...symbolIds, net].join(" ");
  if (result !== resultOf(spin)) return failed("RESULT_WRONG");

  if (!witness) return consistent("NOT_WITNESSED");
  if (witness.commitment !== toHex(spin.commitment)) return failed("COMMITMENT_WRONG");
  if (witness.playerSeed !== toHex(spin.playerSeed)) return failed("ENTROPY_MISSING");
  if (witness.rules !== rulesOf(machine)) return failed("MACHINE_WRONG");
  if (witness.result !== result) return failed("RESULT_WRONG");
  if (witness.counter !== String(spin.counter)) return consistent("COUNTER_UNEXPECTED");
  return verified("The server fixed its seed before it saw yours, and the two give this result.");
}
