import { CroupierError, hasReason, toDate } from "@croupier/sdk";

import { serverInfo } from "../casino";
import { chips, sentence, span, when } from "../format";
import { t } from "../text";

const words = t.refusals;

function lookUp<T>(table: Record<string, T>, key = ""): T | undefined {
  return Object.hasOwn(table, key) ? table[key] : undefined;
}

/** What is wrong with one field, such as "The number of bots must be from 0 to 1." */
function aboutField(given: Partial<Record<string, string>>): string {
  const { field = "name", problem } = given;
  const clash = lookUp(words.clashes, `${field} ${given.other_field ?? ""}`);
  if (clash) return clash;
  const [min, max] = [given.min, given.max].map((limit) =>
    limit && /^-?\d+$/.test(limit) ? chips(BigInt(limit)) : limit,
  );
  const name = lookUp(words.fields, field.split(".").at(-1)) ?? words.fields.other;
  const fault = () => {
    if (problem === "too_long" && given.max) return words.tooLong(given.max);
    if (problem) return lookUp(words.problems, problem) ?? words.problems.other;
    if (min && max) return words.between(min, max);
    return min ? words.atLeast(min) : max ? words.atMost(max) : words.problems.other;
  };
  return `${name} ${fault()}.`;
}

/** The operator's notice, from the server's info or from a table. */
export function maintenanceText(
  notice: Notice | undefined = serverInfo.get()?.maintenance,
): string {
  const until = notice?.endTime ? ` ${words.backAt(when(toDate(notice.endTime)))}` : "";
  return words.maintenance(notice?.message ?? "") + until;
}

interface Notice {
  message: string;
  endTime?: Parameters<typeof toDate>[0];
}

/** A failure in the player's language and time zone, built from its reason and parameters. */
export function explain(cause: unknown): string {
  // The page's own checks throw a plain Error, whose message comes from the catalogue.
  if (cause instanceof Error && cause.name === "Error") return cause.message;
  const error = CroupierError.from(cause);
  const { reason, parameters, retryDelayMs, transient, message } = error;
  if (!reason) return transient ? words.unreachable : `${sentence(message).replace(/\.$/, "")}.`;
  if (hasReason(cause, "FIELD_INVALID", "SETTINGS_INVALID", "NAME_INVALID"))
    return aboutField(parameters);
  if (reason === "MAINTENANCE") return maintenanceText();
  if (reason === "RATE_LIMITED")
    return words.slowDown(retryDelayMs ? span(Math.max(1000, retryDelayMs)) : undefined);
  const wording = lookUp<string | ((given: never) => string)>(words.reasons, reason);
  if (typeof wording === "function") return wording(parameters as never);
  return wording ?? (transient ? words.busy : words.other(reason));
}
