import { Scope } from "@croupier/sdk/accounts";

/** Each scope, with its name on the command line and what it opens. */
export const SCOPES = [
  [Scope.SUPPORT, "support", "find players, read their history, reset passwords"],
  [Scope.GRANTS, "grants", "give chips"],
  [Scope.MODERATION, "moderation", "reports, chip flows, mutes, renames, bans and chat"],
  [Scope.TABLES, "tables", "the overview, tables, tournaments and maintenance"],
  [Scope.ADMIN, "admin", "keys of any scope, and the admin log"],
  [Scope.EVENTS, "events", "the event feed, for a studio’s server"],
  [Scope.PROFILES, "profiles", "the studio’s fields of profiles, for its server"],
] as const;

export function scopeNames(scopes: Scope[]): string {
  return SCOPES.flatMap(([scope, name]) => (scopes.includes(scope) ? [name] : [])).join(", ");
}
