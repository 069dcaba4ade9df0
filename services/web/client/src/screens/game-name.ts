import { sentence } from "../format";
import { t } from "../text";

const NAMES = new Map(Object.entries(t.menu.games));

/** The name of a game in the ledger, which an operator's own games may write to as well. */
export function gameName(game: string): string {
  return NAMES.get(game) ?? sentence(game);
}
