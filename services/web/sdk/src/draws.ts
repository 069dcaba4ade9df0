// The random numbers of a spin or a round, as docs/games/slots.md specifies them.

import { hmac } from "@noble/hashes/hmac.js";
import { sha256 } from "@noble/hashes/sha2.js";
import { concatBytes, utf8ToBytes } from "@noble/hashes/utils.js";

import { bigEndian } from "./proofs.js";

function* words(
  serverSeed: Uint8Array,
  playerSeed: Uint8Array,
  counter: bigint,
): Generator<number, never> {
  const head = concatBytes(utf8ToBytes("croupier/v1/spin"), bigEndian(counter, 8));
  for (let block = 0; ; block++) {
    const mac = hmac(sha256, serverSeed, concatBytes(head, bigEndian(block, 4), playerSeed));
    const view = new DataView(mac.buffer, mac.byteOffset);
    for (let at = 0; at < mac.length; at += 4) yield view.getUint32(at);
  }
}

/** Gives a function that draws the next number, from 0 to just below its argument. */
export function drawsOf(
  serverSeed: Uint8Array,
  playerSeed: Uint8Array,
  counter: bigint,
): (bound: number) => number {
  const source = words(serverSeed, playerSeed, counter);
  return (bound) => {
    let word;
    do word = source.next().value;
    while (word >= 2 ** 32 - (2 ** 32 % bound));
    return word % bound;
  };
}
