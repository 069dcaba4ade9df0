// Paths, and links that are plain text for a key that could not follow them.

import { type Player, Scope } from "@croupier/sdk/accounts";
import type { ReactNode } from "react";

import { may } from "../session";

/** Any of these can do something about a player. */
export const PLAYER_SCOPES = [Scope.SUPPORT, Scope.MODERATION, Scope.GRANTS];

export function pathOf(...parts: string[]): string {
  return parts.map(encodeURIComponent).join("/");
}

export function partsOf(path: string): string[] {
  try {
    return path.split("/").map(decodeURIComponent);
  } catch {
    // A stray percent sign leads nowhere.
    return [path];
  }
}

export function Link(props: { to: string[]; scopes?: Scope[]; children: ReactNode }) {
  const text = <bdi>{props.children}</bdi>;
  if (props.scopes && !may(...props.scopes)) return text;
  return <a href={`#/${pathOf(...props.to)}`}>{text}</a>;
}

/** Enough to name a player. The id may be a registered name that was typed in. */
export interface Who {
  playerId: string;
  name?: string;
}

/** A deleted account has no name. */
export function nameOf({ playerId, name = "" }: Who): string {
  return name || playerId;
}

export function whoIs(playerId: string, players: Player[]): Who {
  return players.find((each) => each.playerId === playerId) ?? { playerId };
}

export function PlayerLink({ who }: { who?: Who & { bot?: boolean } }) {
  if (!who?.playerId) return null;
  if (who.bot)
    return (
      <>
        <bdi>{who.name}</bdi> <span className="muted small">bot</span>
      </>
    );
  return (
    <Link to={["players", who.playerId]} scopes={PLAYER_SCOPES}>
      {nameOf(who)}
    </Link>
  );
}

/** Where a stake is. In the ledger a table's id is `GAME:ID`, and poker's have no prefix. */
export function StakeLink({ tableId }: { tableId: string }) {
  const [game = "", id = ""] = tableId.includes(":") ? tableId.split(":") : ["poker", tableId];
  const isTournament = game === "tournament";
  return (
    <Link to={isTournament ? ["tournaments", id] : ["tables", game, id]} scopes={[Scope.TABLES]}>
      {isTournament ? `Tournament ${id}` : id}
    </Link>
  );
}
