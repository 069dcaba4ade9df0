import { fromBinary } from "@bufbuild/protobuf";
import { BinaryReader } from "@bufbuild/protobuf/wire";
import { DurationSchema } from "@bufbuild/protobuf/wkt";
import { Code, ConnectError } from "@connectrpc/connect";

import type { KnownReason, ReasonParameters } from "../gen/reasons.js";
import { toMs } from "./clock.js";

/** Why a call was refused. A newer server may send a reason that this SDK does not list. */
export type Reason = KnownReason | (string & Record<never, never>);

/** What every call of the SDK throws. */
export class CroupierError extends Error {
  override readonly name = "CroupierError";
  /** The gRPC status code. */
  readonly code: Code;
  /** Stable, so branch and translate by it. Absent if the network failed. */
  readonly reason: Reason | undefined;
  /** The values that a translated message needs, such as the `field` that was refused. */
  readonly parameters: Readonly<Record<string, string>>;
  /** How long the server asks for before another try. */
  readonly retryDelayMs: number | undefined;

  constructor(
    message: string,
    details: Pick<CroupierError, "code"> & Partial<Omit<CroupierError, "name" | "message">>,
  ) {
    super(message, { cause: details.cause });
    this.code = details.code;
    this.reason = details.reason;
    this.parameters = details.parameters ?? {};
    this.retryDelayMs = details.retryDelayMs;
  }

  /** Whether the same call may work later. */
  get transient(): boolean {
    switch (this.code) {
      case Code.Unavailable:
      case Code.DeadlineExceeded:
        return true;
      case Code.ResourceExhausted:
        return this.retryDelayMs !== undefined;
      // With no reason, these come from a broken connection rather than from a server.
      case Code.Unknown:
      case Code.Internal:
      case Code.Aborted:
      case Code.Canceled:
      case Code.DataLoss:
        return this.reason === undefined;
      default:
        return false;
    }
  }

  /** Reads the `google.rpc` details of anything that a transport threw. */
  static from(cause: unknown): CroupierError {
    if (cause instanceof CroupierError) return cause;
    const error = ConnectError.from(cause);
    if (error.cause instanceof CroupierError) return error.cause;
    const detail = (type: string) => {
      const found = error.details.find((each) => "type" in each && each.type === type);
      return found?.value instanceof Uint8Array ? found.value : new Uint8Array();
    };
    const info = detail("google.rpc.ErrorInfo");
    const [delay] = fields(detail("google.rpc.RetryInfo"), 1);
    const entries = fields(info, 3).map((entry) => [text(entry, 1), text(entry, 2)] as const);
    return new CroupierError(error.rawMessage, {
      code: error.code,
      reason: text(info, 1) || undefined,
      parameters: Object.fromEntries(entries),
      retryDelayMs: delay && toMs(fromBinary(DurationSchema, delay)),
      cause,
    });
  }
}

/** Whether `error` is a refusal for one of these reasons. If so, its `parameters` are typed. */
export function hasReason<R extends KnownReason>(
  error: unknown,
  ...reasons: R[]
): error is CroupierError & { reason: R; parameters: ReasonParameters[R] } {
  return error instanceof CroupierError && reasons.some((reason) => reason === error.reason);
}

/** Each value of a length-delimited field. */
function fields(message: Uint8Array, number: number): Uint8Array[] {
  const reader = new BinaryReader(message);
  const values = [];
  while (reader.pos < reader.len) {
    const [found, wireType] = reader.tag();
    if (found === number) values.push(reader.bytes());
    else reader.skip(wireType);
  }
  return values;
}

function text(message: Uint8Array, number: number): string {
  return new TextDecoder().decode(fields(message, number)[0]);
}
