// Routes live in the fragment, such as #/table/beginners, so any static host can serve the page.

import { remembered, signal } from "./stores";

const read = () => location.hash.replace(/^#\/?/, "");

export const route = signal(read());
addEventListener("hashchange", () => {
  // A new entry of the history has no state yet.
  if (history.state === null) history.replaceState({ cameFrom: route.get() }, "");
  route.set(read());
});

/** The path that the browser's Back leads to, if that is a screen of this page. */
export function previousPath(): string | undefined {
  return (history.state as { cameFrom?: string } | null)?.cameFrom;
}

/** The game that Escape goes back to. */
export const lastGame = remembered("croupier.game", "sessionStorage");
route.subscribe((path) => {
  if (/^(table|tournament-table|match|slots)\b|^(blackjack|roulette)\/./.test(path))
    lastGame.set(path);
});

export function go(path: string): void {
  location.hash = `#/${path}`;
}

/** Goes to `path` in place of this screen, which Back then skips. */
export function swapTo(path: string): void {
  location.replace(`#/${path}`);
}

/** Leaves a game for good. */
export function quitTo(path: string): void {
  lastGame.set("");
  go(path);
}

/** The first part of a room's path. "table" is poker's. */
export type RoomKind = "table" | "tournament" | "match" | "blackjack" | "roulette";

export function roomPath(kind: RoomKind, room: { id: string; inviteCode: string }): string {
  return [kind, room.id, room.inviteCode].filter(Boolean).join("/");
}

/** Whether the table or match at `path` is on screen, with or without its invite code. */
export function isShowing(path: string): boolean {
  const room = (full: string) => full.toLowerCase().split("/", 2).join("/");
  return room(route.get()) === room(path);
}
