// What the checks of deals, spins and rounds share. The hashes are in plain JavaScript because
// WebCrypto is missing from pages on plain HTTP, such as a laptop's, seen from a phone.

import { bytesToHex } from "@noble/hashes/utils.js";

/** What a proof shows. */
export interface Check {
  /**
   * - `verified`: it holds, for the commitment that this client saw and with its own randomness.
   * - `consistent`: it holds, but a server could have made it up afterwards.
   * - `scripted`: the sandbox arranged it, and there is no proof.
   * - `failed`: it does not hold.
   */
  readonly status: "verified" | "consistent" | "scripted" | "failed";
  /** Why it is not verified, to translate by. */
  readonly reason?: keyof typeof MESSAGES;
  /** The same in English. */
  readonly message: string;
}

const MESSAGES = {
  NOT_WITNESSED: "The proof holds, but this device added no randomness of its own to check it by.",
  ENTROPY_REPLACED: "The proof holds, but with other randomness for your seat than this device's.",
  COUNTER_UNEXPECTED: "The proof holds, but other spins were made that this device did not see.",
  SCRIPTED: "The sandbox arranged this, so it has no proof.",
  MALFORMED: "The proof is malformed.",
  COMMITMENT_WRONG: "The proof does not match what the server committed to.",
  ENTROPY_MISSING: "Your randomness was left out.",
  CARD_WRONG: "A card that was dealt is not the one that the sealed deck held there.",
  MACHINE_WRONG: "The machine's rules are not those that you were shown.",
  RESULT_WRONG: "The seeds give another result than the one that you were shown.",
} as const;

export const SCRIPTED: Check = {
  status: "scripted",
  reason: "SCRIPTED",
  message: MESSAGES.SCRIPTED,
};

export function verified(message: string): Check {
  return { status: "verified", message };
}

export function consistent(reason: keyof typeof MESSAGES): Check {
  return { status: "consistent", reason, message: MESSAGES[reason] };
}

export function failed(reason: keyof typeof MESSAGES): Check {
  return { status: "failed", reason, message: MESSAGES[reason] };
}

export function toHex(bytes: Uint8Array): string {
  return bytesToHex(bytes);
}

export function sameBytes(a: Uint8Array, b: Uint8Array | undefined): boolean {
  return a.length === b?.length && a.every((byte, index) => byte === b[index]);
}

/** `value` in `size` bytes, most significant first. */
export function bigEndian(value: number | bigint, size: 4 | 8): Uint8Array {
  const bytes = new Uint8Array(8);
  new DataView(bytes.buffer).setBigUint64(0, BigInt(value));
  return bytes.subarray(8 - size);
}

/** What players have added to a shuffle or a round. */
type Entropies = readonly { seat: number; value: Uint8Array }[];

export function isEntropy(entropy: Entropies): boolean {
  return (
    entropy.every(({ seat }) => seat >= 0 && seat < 256) &&
    entropy.every(({ value }) => value.length >= 1 && value.length <= 32) &&
    new Set(entropy.map(({ seat }) => seat)).size === entropy.length
  );
}

/** For each seat in rising order: its number, the length of its bytes, and the bytes. */
export function entropyBytes(entropy: Entropies): Uint8Array {
  const sorted = [...entropy].sort((a, b) => a.seat - b.seat);
  return Uint8Array.from(sorted.flatMap(({ seat, value }) => [seat, value.length, ...value]));
}

/** The verdict on a proof that holds, by whether it has the witness's own entropy. */
export function judgeEntropy(
  used: Entropies,
  witness: { entropy?: Uint8Array; seat?: number },
  message: string,
): Check {
  if (!witness.entropy) return consistent("NOT_WITNESSED");
  if (used.some(({ value }) => sameBytes(value, witness.entropy))) return verified(message);
  // The player's other device may have sent its own, which replaces this one's.
  const replaced = used.some(({ seat }) => seat === witness.seat);
  return replaced ? consistent("ENTROPY_REPLACED") : failed("ENTROPY_MISSING");
}
