import { Code } from "@connectrpc/connect";

import { CroupierError } from "./errors.js";

const FIRST_DELAY_MS = 50;
const LONGEST_DELAY_MS = 2000;

/** Waits that double, with jitter, so that a crowd does not come back all at once. */
export class Backoff {
  #delayMs = FIRST_DELAY_MS;

  next(error?: CroupierError): number {
    const jittered = this.#delayMs * (0.5 + Math.random() / 2);
    this.#delayMs = Math.min(this.#delayMs * 2, LONGEST_DELAY_MS);
    return (error?.retryDelayMs ?? 0) + jittered;
  }
}

/** Resolves after `ms`, or as soon as `signal` aborts. */
export function sleep(ms: number, signal?: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const wake = () => {
      clearTimeout(timer);
      signal?.removeEventListener("abort", wake);
      resolve();
    };
    const timer = setTimeout(wake, signal?.aborted ? 0 : ms);
    signal?.addEventListener("abort", wake);
  });
}

/** Makes a call until it is answered, fails in a way that will not pass, or patience runs out. */
export async function persist<T>(
  call: () => Promise<T>,
  patienceMs: number,
  signal?: AbortSignal,
): Promise<T> {
  const giveUpAt = performance.now() + patienceMs;
  const backoff = new Backoff();
  for (;;) {
    try {
      return await call();
    } catch (cause) {
      if (signal?.aborted) {
        throw new CroupierError("the call was cancelled", { code: Code.Canceled, cause });
      }
      const error = CroupierError.from(cause);
      const waitMs = backoff.next(error);
      if (!error.transient || performance.now() + waitMs > giveUpAt) throw error;
      await sleep(waitMs, signal);
    }
  }
}
