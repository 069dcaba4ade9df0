// Takes the place of the client's ui/explain.ts, which speaks to the player.

import { sentence } from "@client/format";
import { explain as explainToPlayer } from "@client/ui/explain";
import { Code, CroupierError, hasReason } from "@croupier/sdk";
import type { KnownReason } from "@croupier/sdk/reasons";

export { maintenanceText } from "@client/ui/explain";

const REASONS = new Map<string, string>(
  Object.entries({
    HAND_NOT_FOUND: "This player was dealt into no such hand.",
    INSUFFICIENT_CHIPS: "The player’s wallet holds too few chips for that.",
    KEY_NAME_TAKEN: "Another key has that name, or once had it.",
    NAME_TAKEN: "Another player has that name.",
    NOT_REGISTERED: "This player has no password to reset.",
    NOT_SEATED: "That player has already left the table.",
    PLAYER_NOT_FOUND: "No player has that id or registered name.",
    REQUEST_ID_REUSED: "An earlier try went through, with other values. Check its result first.",
    TABLE_NOT_FOUND: "There is no such table.",
    TOKEN_INVALID: "That key is unknown, or has been revoked.",
    TOURNAMENT_NOT_FOUND: "There is no such tournament.",
    TOURNAMENT_OVER: "The tournament has already ended.",
    UPGRADE_NOT_FINISHED: "This will work once an administrator has finished the upgrade.",
  } satisfies Partial<Record<KnownReason, string>>),
);

/** A failure in words for staff. The server's own message serves for most. */
export function explain(cause: unknown): string {
  if (cause instanceof Error && cause.name === "Error") return cause.message;
  if (hasReason(cause, "NAME_INVALID", "RATE_LIMITED")) return explainToPlayer(cause);
  const { code, reason, transient, message } = CroupierError.from(cause);
  if (transient) return "The casino did not answer. It is safe to try again.";
  if (code === Code.Unimplemented) return "This casino does not run that service.";
  // The server names a field as the API does, such as `max_entries`.
  const plain = message.replace(/(?<=[a-z])[_.](?=[a-z])/g, " ").replace(/`|\.$/g, "");
  return REASONS.get(reason ?? "") ?? `${sentence(plain)}.`;
}
