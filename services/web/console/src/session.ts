// Who is signed in, and what their key lets them do.

import { remembered, signal } from "@client/stores";
import type { Key, Scope } from "@croupier/sdk/accounts";

/** The key's secret. It outlasts a reload, but not the tab. */
export const secret = remembered("croupier.console.key", "sessionStorage");

/** The key's name and scopes, once the server has accepted it. */
export const ownKey = signal<Key | undefined>(undefined);

/** Why the person was signed out, unless they chose to be. */
export const signOutReason = signal("");

export function signOut(reason = ""): void {
  secret.set("");
  signOutReason.set(reason);
  ownKey.set(undefined);
}

/** Whether the key has any of `scopes`. They never change while it is signed in. */
export function may(...scopes: Scope[]): boolean {
  return scopes.some((scope) => ownKey.get()?.scopes.includes(scope));
}
