import { clone, create } from "@bufbuild/protobuf";
import {
  dealOrder,
  memoryStorage,
  replay,
  rouletteNumber,
  shoeOrder,
  verifyDeal,
  verifySpin,
} from "@croupier/sdk";
import {
  ActionKind,
  type Hand,
  HandSchema,
  type Proof,
  ProofSchema,
  Structure,
  Wheel,
} from "@croupier/sdk/tables";
import { MachineSchema, SpinSchema } from "@croupier/sdk/slots";

import { expect, idOf, test } from "../support/fixtures";
import { doc } from "../support/guide";
import { present } from "../support/present";

const bytes = (hex: string) => Uint8Array.from(Buffer.from(hex, "hex"));

test("the shuffle gives the documented vectors", () => {
  const text = doc("games/fairness.md");
  const commitment = bytes(present(/\| Commitment \| `(\w{64})`/.exec(text)?.[1]));
  const entropies = [
    [],
    [{ seat: 4, value: bytes("cafe") }],
    [
      { seat: 8, value: bytes("ff".repeat(32)) },
      { seat: 0, value: bytes("00") },
    ],
  ];
  for (const entropy of entropies) {
    const order = dealOrder(commitment, entropy);
    expect(text).toContain(`\`${order.slice(0, 6).join(" ")}\` … \`${present(order[51])}\``);
  }
});

test("a round's seeds give the documented vectors", () => {
  const text = doc("games/fairness.md");
  const seed = bytes("01".repeat(32));
  const name = (card: number) => "23456789TJQKA".charAt(card >> 2) + "cdhs".charAt(card % 4);
  const entropies = {
    None: [],
    "Seat 4": [{ seat: 4, value: bytes("cafe") }],
    "Seat 1": [
      { seat: 200, value: bytes("ff".repeat(32)) },
      { seat: 1, value: bytes("00") },
    ],
  };
  for (const [label, entropy] of Object.entries(entropies)) {
    const proof = { seed, entropy };
    const shoe = shoeOrder(proof, 6);
    const cards = Array.from({ length: 6 }, () => name(shoe.next().value)).join(" ");
    const [one, two] = [Wheel.SINGLE_ZERO, Wheel.DOUBLE_ZERO].map((wheel) =>
      rouletteNumber(proof, wheel),
    );
    expect(text).toMatch(
      new RegExp(`^\\| ${label}.*\\| \`${cards}\` \\| ${one} \\| ${two} \\|$`, "m"),
    );
  }
});

test("a shoe gives each card once, and is then filled again", () => {
  const shoe = shoeOrder({ seed: bytes("01".repeat(32)), entropy: [] }, 1);
  const draw52 = () => Array.from({ length: 52 }, () => shoe.next().value).sort((a, b) => a - b);
  const deck = Array.from({ length: 52 }, (_, card) => card);
  expect([draw52(), draw52()]).toEqual([deck, deck]);
});

test("a real deal verifies, and no altered one does", async ({ guest }) => {
  const storage = memoryStorage();
  const casino = await guest({ storage });
  const table = await casino.tables.join({ tableId: "beginners" });
  while (!table.lastCheck.get()) {
    await table.until(() => table.turn ?? table.lastCheck.get());
    if (table.turn) await table.checkOrCall();
  }
  const { handId, status } = present(table.lastCheck.get());
  expect(status).toBe("verified");
  const record = present((await casino.api.tables.getHand({ handId, tableId: table.id })).hand);
  expect((await guest({ storage })).tables.verify(record).status).toBe("verified");
  expect((await guest()).tables.verify(record).reason).toBe("NOT_WITNESSED");
  const decisions = record.events.flatMap(({ kind }, index) =>
    kind.case === "acted" &&
    kind.value.seat === table.seat?.seat &&
    [ActionKind.CHECK, ActionKind.CALL].includes(kind.value.kind)
      ? [index]
      : [],
  );
  expect((await casino.tables.review(record)).map(({ eventIndex }) => eventIndex)).toEqual(
    decisions,
  );

  const [hand, proof] = [present(replay(record).at(-1)?.table.hand), present(record.proof)];
  const { seat, value: entropy } = present(proof.entropy[0]);
  const witness = { commitment: proof.commitment, entropy, seat };
  const after = (alter: (hand: Hand, proof: Proof) => unknown) => {
    const copies = [clone(HandSchema, hand), clone(ProofSchema, proof)] as const;
    alter(...copies);
    return verifyDeal(...copies, witness).reason;
  };
  expect(after(() => undefined)).toBeUndefined();
  expect(after((hand) => hand.players.forEach(({ cards }) => cards.reverse()))).toBe("CARD_WRONG");
  expect(after((hand) => hand.board.push(present(proof.openings[0]?.card)))).toBe("CARD_WRONG");
  expect(after((_, proof) => (present(proof.openings[0]).salt = new Uint8Array(16)))).toBe(
    "CARD_WRONG",
  );
  expect(after((_, proof) => (proof.entropy = []))).toBe("CARD_WRONG");
  expect(after((_, proof) => proof.cardHashes.reverse())).toBe("COMMITMENT_WRONG");
  expect(after((_, proof) => proof.cardHashes.pop())).toBe("MALFORMED");
  expect(after((_, proof) => proof.entropy.push(...proof.entropy))).toBe("MALFORMED");

  const other = bytes("00".repeat(32));
  const seenAs = (change: Partial<typeof witness>) =>
    verifyDeal(hand, proof, { ...witness, ...change });
  expect(seenAs({ commitment: other })).toMatchObject({
    status: "failed",
    reason: "COMMITMENT_WRONG",
  });
  expect(seenAs({ entropy: other, seat: 99 })).toMatchObject({
    status: "failed",
    reason: "ENTROPY_MISSING",
  });
  expect(seenAs({ entropy: other })).toMatchObject({
    status: "consistent",
    reason: "ENTROPY_REPLACED",
  });
});

test("spins on every machine verify, and altered or scripted ones do not", async ({
  guest,
  sandbox,
}) => {
  const casino = await guest();
  const { machines } = await casino.api.slots.listMachines({});
  const spins = [];
  for (const machine of machines) {
    for (let count = 0; count < 20; count++) spins.push(await casino.slots.spin(machine));
  }
  for (const spin of spins) expect((await casino.slots.verify(spin)).status).toBe("verified");

  const [spin, machine] = [present(spins[0]), present(machines[0])];
  const { revealed } = await casino.api.slots.rotateSeed({ commitment: spin.commitment });
  const seed = present(revealed).serverSeed;
  expect(verifySpin(spin, machine, seed).reason).toBe("NOT_WITNESSED");
  expect(verifySpin(spin, machine, bytes("01".repeat(32))).reason).toBe("COMMITMENT_WRONG");
  const dearer = create(MachineSchema, {
    ...clone(MachineSchema, machine),
    price: machine.price + 1n,
  });
  expect(verifySpin(spin, dearer, seed).reason).toBe("RESULT_WRONG");
  const swapped = { ...clone(SpinSchema, present(spins[1])), spinId: spin.spinId };
  expect((await casino.slots.verify(swapped)).reason).toBe("ENTROPY_MISSING");

  // A spin that this client did not make moves the counter, as a cheating server would.
  await casino.api.slots.spin({ machineId: machine.machineId });
  const skipped = await casino.slots.spin(machine);
  expect((await casino.slots.verify(skipped)).reason).toBe("COUNTER_UNEXPECTED");

  const symbolIds = machine.reels.map(() => "seven");
  await sandbox.setNextSpin({ playerId: idOf(casino), machineId: machine.machineId, symbolIds });
  expect((await casino.slots.verify(await casino.slots.spin(machine))).status).toBe("scripted");
});

test("a hand costs no call but its actions, each of which names its table", async ({ guest }) => {
  const calls: { method: string; route: string | null }[] = [];
  const plainFetch = globalThis.fetch;
  globalThis.fetch = (url, init) => {
    const method = typeof url === "string" ? present(url.split("/").at(-1)) : "";
    calls.push({ method, route: new Headers(init?.headers).get("croupier-route") });
    return plainFetch(url, init);
  };
  try {
    const casino = await guest();
    const pause = { seconds: 0n, nanos: 200_000_000 };
    const pacing = { botDelay: { seconds: 0n }, runOutPause: { seconds: 0n }, handPause: pause };
    const table = await casino.tables.create({
      botCount: 5,
      structure: Structure.FIXED_LIMIT,
      pacing,
    });
    await casino.tables.join({ tableId: table.id });
    const checks: string[] = [];
    table.lastCheck.subscribe((check) => check && checks.push(check.status));
    const count = (method: string) => calls.filter((call) => call.method === method).length;
    // Until a deal has been verified whose entropy can only have come with an action.
    while (checks.filter((status) => status === "verified").length <= count("AddEntropy")) {
      const seen = checks.length;
      await table.until(() => table.turn ?? checks.length > seen);
      if (table.turn) await table.checkOrCall();
    }
    expect(checks).not.toContain("failed");
    expect(count("GetHand")).toBe(0);
    const named = calls.filter(({ method }) => ["Act", "WatchTables"].includes(method));
    expect(new Set(named.map(({ route }) => route))).toEqual(new Set([table.id]));
  } finally {
    globalThis.fetch = plainFetch;
  }
});
