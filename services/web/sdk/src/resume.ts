import { Code } from "@connectrpc/connect";

import { CroupierError } from "./errors.js";
import { Backoff, sleep } from "./retry.js";
import { Writable } from "./store.js";
import { needsNewToken } from "./transport.js";

/** How a stream is doing. `failed` lasts until what it carries changes, or the player does. */
export type Connection =
  | { readonly state: "idle" | "connecting" | "live"; readonly error?: undefined }
  | { readonly state: "reconnecting" | "failed"; readonly error: CroupierError };

const IDLE: Connection = { state: "idle" };
/** Worst first. */
const STATES: Connection["state"][] = ["failed", "reconnecting", "connecting", "live"];

export function worstOf(all: Connection[]): Connection {
  return STATES.flatMap((state) => all.filter((each) => each.state === state))[0] ?? IDLE;
}

export interface Source<Message> {
  /** Whether there is anything to stream. */
  wanted(): boolean;
  /** Opens the stream from the latest cursors. */
  open(signal: AbortSignal): AsyncIterable<Message>;
  take(message: Message): void;
  /** Hears that the stream is no longer live. */
  interrupted?(): void;
}

/** A server stream that outlives its connections. */
export class ResumingStream<Message> {
  readonly connection = new Writable<Connection>({ state: "idle" });
  #run: AbortController | undefined;

  constructor(
    private readonly source: Source<Message>,
    private readonly silenceMs: number,
  ) {}

  /** Closes the stream, and opens it again if it is wanted. Calls made together open it once. */
  restart(): void {
    this.#run?.abort();
    this.source.interrupted?.();
    const { signal } = (this.#run = new AbortController());
    queueMicrotask(() => void this.#follow(signal));
  }

  async #follow(stop: AbortSignal): Promise<void> {
    const stopped = () => stop.aborted;
    if (stopped()) return;
    const wanted = this.source.wanted();
    if (!wanted || this.connection.get().state !== "reconnecting") {
      this.connection.set({ state: wanted ? "connecting" : "idle" });
    }
    let backoff = new Backoff();
    while (wanted && !stopped()) {
      const error = await this.#read(stop, () => (backoff = new Backoff()));
      if (stopped()) return;
      this.source.interrupted?.();
      // A token running out is routine, and not worth a banner.
      if (!needsNewToken(error)) {
        const passes = error.transient || error.code === Code.ResourceExhausted || !error.reason;
        this.connection.set({ state: passes ? "reconnecting" : "failed", error });
        if (!passes) return;
      }
      await sleep(backoff.next(error), stop);
    }
  }

  /** Reads one connection to its end, and says what ended it. */
  async #read(stop: AbortSignal, heard: () => void): Promise<CroupierError> {
    const attempt = new AbortController();
    const abort = () => attempt.abort();
    stop.addEventListener("abort", abort);
    let watchdog = setTimeout(abort, this.silenceMs);
    try {
      for await (const message of this.source.open(attempt.signal)) {
        if (attempt.signal.aborted) break;
        clearTimeout(watchdog);
        watchdog = setTimeout(abort, this.silenceMs);
        heard();
        if (this.connection.get().state !== "live") this.connection.set({ state: "live" });
        this.source.take(message);
      }
      return new CroupierError("the stream ended", { code: Code.Unavailable });
    } catch (cause) {
      return attempt.signal.aborted
        ? new CroupierError("the stream fell silent", { code: Code.Unavailable })
        : CroupierError.from(cause);
    } finally {
      clearTimeout(watchdog);
      stop.removeEventListener("abort", abort);
      abort();
    }
  }
}
