import { type Duration, durationFromMs, type Timestamp } from "@bufbuild/protobuf/wkt";

/** A duration in milliseconds, or a time in milliseconds since 1970. Zero if it is absent. */
export function toMs(value: Duration | Timestamp | undefined): number {
  return value ? Number(value.seconds) * 1000 + value.nanos / 1e6 : 0;
}

export function toDate(time: Timestamp | undefined): Date {
  return new Date(toMs(time));
}

export function toDuration(ms: number): Duration {
  return durationFromMs(ms);
}

/** The server's clock, which deadlines are set by. A phone's own may be hours out. */
export class Clock {
  #offsetMs = 0;

  /** Milliseconds since 1970. */
  now(): number {
    return Date.now() + this.#offsetMs;
  }

  /** Milliseconds until `deadline`, or zero once it has passed. */
  until(deadline: Timestamp | undefined): number {
    return Math.max(0, toMs(deadline) - this.now());
  }

  /** Takes the time from a message that was sent just now. */
  set(serverTime: Timestamp | undefined): void {
    if (serverTime) this.#offsetMs = toMs(serverTime) - Date.now();
  }
}
