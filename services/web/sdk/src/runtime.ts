// What the SDK needs of a JavaScript runtime, and React Native's lacks.

import { Code } from "@connectrpc/connect";

import { CroupierError } from "./errors.js";

/** The part of `fetch` that the SDK uses. A response's `body` must be a stream. */
export type Fetch = (
  url: string,
  init: {
    method: string;
    headers: Headers;
    body: Uint8Array<ArrayBuffer>;
    signal: AbortSignal;
    redirect: "manual";
  },
) => Promise<Pick<Response, "status" | "headers" | "body">>;

/** Fills `bytes` from a secure source, as `crypto.getRandomValues` does. */
export type GetRandomValues = (bytes: Uint8Array<ArrayBuffer>) => unknown;

function lacks(missing: string, remedy: string): CroupierError {
  return new CroupierError(`this runtime has no ${missing}: ${remedy}`, {
    code: Code.Unimplemented,
    reason: "RUNTIME_UNSUPPORTED",
    parameters: { missing },
  });
}

/**
 * Makes 16 bytes that nobody can guess. `Math.random` is no fallback: a request id gives a new
 * guest's session to whoever repeats it, and a seed that the server can guess proves nothing.
 */
export function randomSource(given: GetRandomValues | undefined): () => Uint8Array {
  return () => {
    const bytes = new Uint8Array(16);
    const { crypto } = globalThis as { crypto?: Partial<Crypto> };
    if (given) given(bytes);
    else if (crypto?.getRandomValues) crypto.getRandomValues(bytes);
    else throw lacks("crypto.getRandomValues", "pass the option getRandomValues, from expo-crypto");
    return bytes;
  };
}

/** A `fetch` for Connect that follows no redirect, and fails at once if it cannot stream. */
export function streamingFetch(given: Fetch | undefined): typeof fetch {
  const remedy = "pass the option fetch, from expo/fetch";
  return async (url, init) => {
    if (!given && !("fetch" in globalThis)) throw lacks("fetch", remedy);
    if (!("ReadableStream" in globalThis)) {
      throw lacks("ReadableStream", "load web-streams-polyfill/polyfill first");
    }
    // With Connect's `redirect: "error"`, Node's fetch ignores an abort once garbage has been
    // collected, and the stream stays open for good.
    const request = { ...init, redirect: "manual" } as Parameters<Fetch>[1];
    const response = await (given ?? fetch)(url as string, request);
    // An empty body is null.
    if ((response.body as unknown) === undefined) {
      throw lacks("fetch that streams (response.body is missing)", remedy);
    }
    return response as Response;
  };
}
