import "./globals.js";

export { Code, type Transport } from "@connectrpc/connect";

export { applyMatchEvent } from "./arcade/apply.js";
export type { Arcade, LiveMatch } from "./arcade/arcade.js";
export { cardIndex, cardText, sameCard } from "./cards.js";
export { type Api, Casino, type CasinoOptions } from "./casino.js";
export { type Clock, toDate, toDuration, toMs } from "./clock.js";
export { CroupierError, hasReason, type Reason } from "./errors.js";
export type { LiveFriends } from "./friends.js";
export { type Check, toHex } from "./proofs.js";
export type { Connection } from "./resume.js";
export type { EventContext, RoomStatus } from "./rooms.js";
export type { Fetch, GetRandomValues } from "./runtime.js";
export type { Session } from "./session.js";
export type { Slots } from "./slots/slots.js";
export { spinOutcome, verifySpin } from "./slots/verify.js";
export { type KeyValueStorage, memoryStorage, type TokenStore } from "./storage.js";
export type { Store } from "./store.js";
export { applyTableEvent, replay } from "./tables/apply.js";
export type { LiveTable } from "./tables/live.js";
export type { Tables } from "./tables/tables.js";
export { dealOrder, verifyDeal } from "./tables/verify.js";
