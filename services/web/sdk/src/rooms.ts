// What tables and matches share: a snapshot, then events, many rooms to a stream.

import type { Timestamp } from "@bufbuild/protobuf/wkt";
import { Code, type Transport } from "@connectrpc/connect";

import type { Clock } from "./clock.js";
import { CroupierError } from "./errors.js";
import { plainInviteCode } from "./invite.js";
import type { KeyValueStorage } from "./storage.js";
import { Emitter, type Store, Writable } from "./store.js";

/** The most that the server carries on one stream. */
const MAX_ROOMS = 32;
const ID = /^[a-z0-9-]{1,64}$/;

/** What each part of the SDK is given. */
export interface Context {
  transport: Transport;
  clock: Clock;
  storage: KeyValueStorage;
  /** Starts the keys in `storage`. */
  prefix: string;
  silenceMs: number;
  /** Makes 16 bytes that nobody can guess. */
  randomBytes: () => Uint8Array;
  /** Empty when nobody is signed in. */
  playerId: Store<string>;
}

/** `syncing` until the stream has caught up, and `gone` once there is nothing more to see. */
export type RoomStatus = "syncing" | "live" | "gone";

export interface EventContext<State> {
  /** The state just after the event. */
  readonly state: State;
  /** False for the past that a resumed stream repeats: skip its sounds and animations. */
  readonly live: boolean;
}

export interface RoomMessage<State, Event> {
  cursor: string;
  serverTime?: Timestamp;
  kind:
    | { case: "snapshot"; value: State }
    | { case: "events"; value: { events: Event[] } }
    | { case?: "caughtUp" | "gone" | "heartbeat" | "lobby" | "notice" | undefined };
}

/** A table or a match, kept up to date. As a store, it holds `undefined` until the snapshot. */
export abstract class Room<State, Event> implements Store<State | undefined> {
  readonly #state = new Writable<State | undefined>(undefined);
  readonly #status = new Writable<RoomStatus>("syncing");
  readonly #events = new Emitter<[Event, EventContext<State>]>();
  readonly #snapshots = new Emitter<[State]>();
  #cursor = "";

  readonly get = this.#state.get;
  readonly subscribe = this.#state.subscribe;
  readonly status: Store<RoomStatus> = this.#status;
  /** Hears each event once, in order, for sounds, animations and chat. Returns how to stop. */
  readonly onEvent = this.#events.on;
  /** Hears each snapshot: the first state, and any that replaces events that were missed. */
  readonly onSnapshot = this.#snapshots.on;

  constructor(
    readonly id: string,
    /** The code that lets others in, if it is invite-only and this client knows it. */
    public inviteCode: string,
    protected readonly context: Context,
    private readonly onClose: () => void,
  ) {}

  /** Where a new stream would resume. */
  get cursor(): string {
    return this.#cursor;
  }

  /** Stops following. It does not give up a seat. */
  close(): void {
    this.#status.set("gone");
    this.onClose();
  }

  /**
   * Resolves with the first live state that passes `test`, and fails if the room goes first. It
   * looks again whenever the state or any of this room's stores changes.
   */
  until(test: (state: State) => unknown): Promise<State> {
    const stops: (() => void)[] = [];
    return new Promise<State>((resolve, reject) => {
      const look = () => {
        const [state, status] = [this.get(), this.status.get()];
        if (status === "live" && state && test(state)) resolve(state);
        if (status === "gone") reject(new CroupierError("it has closed", { code: Code.NotFound }));
      };
      stops.push(...this.stores().map((store) => store.subscribe(look)));
    }).finally(() => stops.forEach((stop) => stop()));
  }

  /** Waits for the stream to show a call that has worked, whatever becomes of the room. */
  protected async settled(test: (state: State) => boolean): Promise<void> {
    await this.until(test).catch(() => undefined);
  }

  protected stores(): Store<unknown>[] {
    return [this, this.status];
  }

  protected abstract apply(state: State, event: Event): State;

  /** @internal */
  take({ cursor, serverTime, kind }: RoomMessage<State, Event>): void {
    if (cursor) this.#cursor = cursor;
    if (kind.case === "snapshot") {
      this.#state.set(kind.value);
      this.#snapshots.emit(kind.value);
    }
    if (kind.case === "gone") this.close();
    if (kind.case === "caughtUp") {
      this.context.clock.set(serverTime);
      this.#status.set("live");
    }
    const before = this.get();
    if (kind.case !== "events" || !before) return;
    const live = this.status.get() === "live";
    let state: State = before;
    const steps = kind.value.events.map((event) => {
      state = this.apply(state, event);
      return [event, { state, live }] as const;
    });
    this.#state.set(state);
    for (const step of steps) this.#events.emit(...step);
  }

  /** @internal */
  interrupt(): void {
    if (this.status.get() === "live") this.#status.set("syncing");
  }
}

/**
 * The rooms on one stream.
 * @internal
 */
export class Rooms<
  R extends Pick<Room<unknown, never>, "id" | "inviteCode" | "close" | "interrupt">,
> {
  readonly open = new Writable<readonly R[]>([]);

  constructor(
    private readonly make: (id: string, inviteCode: string, onClose: () => void) => R,
    private readonly changed: () => void,
  ) {}

  find(id: string): R | undefined {
    return this.open.get().find((room) => room.id === id);
  }

  /** Fails before a seat is paid for that could not then be followed. */
  checkRoom(): void {
    if (this.open.get().length < MAX_ROOMS) return;
    const message = `one stream carries at most ${MAX_ROOMS}: close() one first`;
    throw new CroupierError(message, { code: Code.ResourceExhausted });
  }

  watch(given: string, givenCode = ""): R {
    // The server refuses a whole stream for one malformed entry, which must not stop the others.
    const id = given.trim().toLowerCase();
    const inviteCode = plainInviteCode(givenCode);
    const known = this.find(id);
    if (known) {
      known.inviteCode ||= inviteCode;
      return known;
    }
    this.checkRoom();
    const room: R = this.make(id, inviteCode, () => {
      if (this.find(id) !== room) return;
      this.open.set(this.open.get().filter((other) => other !== room));
      this.changed();
    });
    if (!ID.test(id)) {
      room.close();
      return room;
    }
    this.open.set([...this.open.get(), room]);
    this.changed();
    return room;
  }

  interrupt(): void {
    for (const room of this.open.get()) room.interrupt();
  }

  closeAll(): void {
    for (const room of this.open.get()) room.close();
  }
}

/** A request's fields, all optional. */
export type Fields<Request> = Partial<Omit<Request, "$typeName" | "$unknown">>;

/** `list` with `seat` in its place, in order. */
export function withSeat<S extends { seat: number }>(list: S[], seat: S): S[] {
  return [...list.filter((each) => each.seat !== seat.seat), seat].sort((a, b) => a.seat - b.seat);
}
