// Which tiles the menu has: what the theme lists, of what the casino offers.

import type { Game } from "@croupier/sdk/arcade";
import type { Machine } from "@croupier/sdk/slots";

import { t } from "../text";
import { isLink, type MenuEntry, theme } from "../theme";

export interface Tile extends Required<Omit<MenuEntry, "image">> {
  image?: string;
  /** The key of a built-in picture. */
  art: string;
}

/** What the server has said so far. */
export interface Offer {
  features?: string[];
  upgraded: boolean;
  hasTournaments: boolean;
  games: Game[];
  machines: Machine[];
}

const USUAL: MenuEntry[] =
  "poker tournaments blackjack roulette slots arcade friends leaderboard hands statement report limits"
    .split(" ")
    .map((to) => ({ to }));
const SCREENS = new Map(Object.entries(t.menu.screens));
/** The server's feature that each screen needs. */
const NEEDS = new Map(
  Object.entries({
    poker: "holdem",
    table: "holdem",
    hands: "holdem",
    blackjack: "blackjack",
    roulette: "roulette",
    slots: "slots",
  }),
);

/** The tile that an entry gets unless the theme says otherwise; none if it leads to nothing on offer. */
function usualTile(to: string, offer: Offer): Tile | undefined {
  const { features, upgraded, hasTournaments, games, machines } = offer;
  if (isLink(to)) return { to, title: new URL(to).host, text: "", art: "" };
  const [screen = "", id] = to.split("/");
  const need = NEEDS.get(screen);
  if (need && features && !features.includes(need)) return undefined;
  if (screen === "friends" && !upgraded) return undefined;
  if (screen === "tournaments" && !hasTournaments) return undefined;
  if (screen === "arcade") {
    const game = games.find(({ gameId, rules }) => gameId === id && rules.case);
    if (!game) return undefined;
    const large = game.rules.case === "grid" && game.rules.value.inARow > 3;
    const art = game.rules.case === "reflex" ? "reflex" : large ? "large-grid" : "grid";
    return { to, title: t.arcade.gameName(game), text: t.arcade.rules(game), art };
  }
  const usual = { to, title: id ?? to, text: "", art: screen, ...SCREENS.get(screen) };
  if (screen !== "slots" || !id) return usual;
  const machine = machines.find(({ machineId }) => machineId === id);
  return machine && { ...usual, title: t.slots.nameOf(machine) };
}

export function tiles(offer: Offer): Tile[] {
  const entries = theme.menu ?? USUAL;
  const otherGames = offer.games
    .map(({ gameId }): MenuEntry => ({ to: `arcade/${gameId}` }))
    .filter((game) => !entries.some(({ to }) => to === game.to));
  return entries
    .flatMap((entry) => (entry.to === "arcade" ? otherGames : entry))
    .flatMap((entry) => {
      const usual = usualTile(entry.to, offer);
      return usual ? { ...usual, ...entry } : [];
    });
}
