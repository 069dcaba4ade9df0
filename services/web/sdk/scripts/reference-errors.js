// The API reference's section on errors.

import { reasons } from "./reasons.js";

/** @type {Record<string, string>} */
const RETRY = { yes: "Yes", no: "No", refresh: "After `RefreshSession`" };

/**
 * The section's paragraphs. Throws if a comment names a reason that the catalogue lacks.
 * @param {string[]} comments Those on every service and call.
 * @param {string[]} enumValues Other names in capitals that a comment may use, such as scopes.
 */
export function describeErrors(comments, enumValues) {
  const catalogued = reasons.flatMap(({ name, code }) => [name, code]);
  const known = new Set(["ACCESS_TOKEN", ...enumValues, ...catalogued]);
  const named = comments.flatMap((comment) => comment.match(/\b[A-Z]+(_[A-Z]+)+\b/g) ?? []);
  const unknown = named.filter((word) => !known.has(word));
  if (unknown.length > 0) throw new Error(`proto/reasons.txt lacks ${unknown.join(", ")}`);

  const rows = reasons.map(({ name, code, retry, parameters, meaning }) => {
    const listed = parameters.map((parameter) => `\`${parameter}\``).join(", ");
    return `| \`${name}\` | ${code} | ${listed} | ${RETRY[retry] ?? retry} | ${meaning} |`;
  });
  return [
    "## Errors",
    "A refused call has a `google.rpc.Status` in its `grpc-status-details-bin` trailer. Its details are an " +
      "`ErrorInfo`, with the domain `croupier`, a reason below and its parameters as `metadata`, and for most " +
      "retries a `RetryInfo`. These messages are Google's, from `google/rpc/status.proto` and " +
      "`google/rpc/error_details.proto` in [googleapis](https://github.com/googleapis/googleapis/tree/master/google/rpc); " +
      "[Writing a client](clients.md#errors-retries-and-refreshing) names each language's package.",
    "Parameters are strings: whole numbers in decimal, times as in RFC 3339, and lengths of time such as `30s`. " +
      "One marked `?` may be absent. For a reason that you do not know, show the status's message. " +
      "[proto/reasons.txt](../../proto/reasons.txt) is this table's source.",
    [
      "| Reason | Status code | Parameters | Retry | Meaning |\n|---|---|---|---|---|",
      ...rows,
    ].join("\n"),
  ];
}
