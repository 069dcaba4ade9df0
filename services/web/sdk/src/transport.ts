import { create } from "@bufbuild/protobuf";
import { Code, type Transport } from "@connectrpc/connect";

import { CroupierError, hasReason } from "./errors.js";
import { toHex } from "./proofs.js";
import { persist } from "./retry.js";

export interface CallSettings {
  timeoutMs: number;
  patienceMs: number;
  randomBytes: () => Uint8Array;
}

/** Where access tokens come from. */
export interface Credentials {
  /** A token that has not expired, or none if nobody is signed in. */
  accessToken(): Promise<string | undefined>;
  /** Hears that the server refused `token`. */
  refused(token: string): void;
}

export const ANONYMOUS: Credentials = {
  accessToken: () => Promise.resolve(undefined),
  refused: () => undefined,
};

/** Whether a new access token might get past `error`. */
export function needsNewToken(error: unknown): boolean {
  return hasReason(error, "TOKEN_EXPIRED", "TOKEN_INVALID", "TOKEN_REVOKED");
}

/** Names a call's table, or a stream's first, so that a gateway can keep its players together. */
function routed(header: HeadersInit | undefined, request: object): Headers {
  const { tableId, tables } = request as { tableId?: string; tables?: { tableId?: string }[] };
  const [headers, id] = [new Headers(header), (tableId ?? tables?.[0]?.tableId)?.trim()];
  if (id && /^[\w-]{1,64}$/.test(id)) headers.set("croupier-route", id.toLowerCase());
  return headers;
}

/** Adds tokens, request ids, time-outs, retries and typed errors to any transport. */
export function resilient(
  inner: Transport,
  credentials: Credentials,
  settings: CallSettings,
): Transport {
  async function authorized<T>(
    header: HeadersInit | undefined,
    call: (header: Headers, token: string | undefined) => Promise<T>,
  ): Promise<T> {
    for (let attempt = 1; ; attempt++) {
      const headers = new Headers(header);
      const token = headers.has("authorization") ? undefined : await credentials.accessToken();
      if (token) headers.set("authorization", `Bearer ${token}`);
      try {
        return await call(headers, token);
      } catch (cause) {
        const error = CroupierError.from(cause);
        if (!token || !needsNewToken(error) || attempt === 2) throw error;
        credentials.refused(token);
      }
    }
  }

  async function* typed<T>(messages: AsyncIterable<T>, token: string | undefined) {
    try {
      yield* messages;
    } catch (cause) {
      const error = CroupierError.from(cause);
      // A stream that has only reached its greatest age opens again with the same token.
      const aged = "stream_aged" in error.parameters;
      if (token && needsNewToken(error) && !aged) credentials.refused(token);
      throw error;
    }
  }

  return {
    unary(method, signal, timeoutMs, header, input, context) {
      const request = { ...create(method.input, input) };
      if ("requestId" in request && !request.requestId) {
        Object.assign(request, { requestId: toHex(settings.randomBytes()) });
      }
      const limitMs = timeoutMs ?? settings.timeoutMs;
      const attempt = (headers: Headers) =>
        inner.unary(method, signal, limitMs, headers, request, context);
      return persist(
        () => authorized(routed(header, request), attempt),
        settings.patienceMs,
        signal,
      );
    },

    // A stream is not retried here: only its reader knows the cursor to resume from.
    async stream(method, signal, timeoutMs, header, input, context) {
      const first = await input[Symbol.asyncIterator]().next();
      if (first.done) throw new CroupierError("there is no request", { code: Code.Internal });
      const request = async function* () {
        yield await Promise.resolve(first.value);
      };
      return authorized(routed(header, first.value), async (headers, token) => {
        const response = await inner.stream(method, signal, timeoutMs, headers, request(), context);
        return { ...response, message: typed(response.message, token) };
      });
    },
  };
}
