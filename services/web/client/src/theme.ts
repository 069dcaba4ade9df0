// The operator's theme.json, read as the page loads. docs/front-end/web.md describes it.

import { toast } from "./ui/toasts";

export interface MenuItem {
  title: string;
  text: string;
  /** A route such as "poker" or "arcade/gomoku", or an https link. */
  to: string;
  image?: string;
}

const MENU: MenuItem[] = [
  {
    to: "poker",
    title: "Texas Hold’em",
    text: "Against people and bots, with deals you can check",
  },
  { to: "slots", title: "Slots", text: "The odds are on the machine" },
  { to: "arcade/tic-tac-toe", title: "Tic-tac-toe", text: "Three in a row" },
  { to: "arcade/gomoku", title: "Gomoku", text: "Five in a row" },
  { to: "arcade/reflex", title: "Reflex duel", text: "Hit the square first" },
  { to: "leaderboard", title: "Leaderboard", text: "Where you stand" },
  { to: "hands", title: "My hands", text: "Replay and verify" },
  { to: "report", title: "My report", text: "What play has cost you" },
  { to: "limits", title: "My limits", text: "Cap losses, or take a break" },
];

const COLORS = [
  "background",
  "surface",
  "text",
  "muted",
  "accent",
  "onAccent",
  "felt",
  "rail",
  "cardBack",
  "gain",
  "loss",
];
const IMAGES = ["logo", "background", "felt", "cardBack"];

export const theme = {
  name: "Croupier",
  tagline:
    "An honest casino. The chips are free, the deals can be checked, and the odds are on show.",
  logo: "icon.svg",
  /** Images for slot symbols, by their ids. */
  symbols: new Map<string, string>(),
  /** What each seat draws in a grid game, by the game's id. */
  marks: new Map<string, string[]>(),
  menu: MENU,
};

function entries(value: unknown, where: string, known?: string[]): [string, unknown][] {
  if (typeof value !== "object" || !value || Array.isArray(value)) {
    throw new Error(`${where} must be an object`);
  }
  // Keys are matched in any letter case.
  return Object.entries(value).map(([given, item]) => {
    const key = known
      ? known.find((each) => each.toLowerCase() === given.trim().toLowerCase())
      : given.trim();
    if (key === undefined)
      throw new Error(`${where} has no "${given}"; try ${known?.join(", ") ?? ""}`);
    return [key, item];
  });
}

function text(value: unknown, where: string): string {
  if (typeof value !== "string") throw new Error(`${where} must be text`);
  return value.trim();
}

function list(value: unknown, where: string): unknown[] {
  if (!Array.isArray(value)) throw new Error(`${where} must be a list`);
  return value;
}

function image(value: unknown, where: string): string {
  const url = new URL(text(value, where), new URL("theme/", document.baseURI));
  if (url.origin !== location.origin) throw new Error(`${where} must be a file of the theme`);
  return url.href;
}

function menuItem(value: unknown, where: string): MenuItem {
  const given = new Map(entries(value, where, ["to", "title", "text", "image"]));
  const to = text(given.get("to"), `${where}.to`);
  const usual = MENU.find((item) => item.to === to);
  return {
    to,
    title: text(given.get("title") ?? usual?.title, `${where}.title`),
    text: text(given.get("text") ?? usual?.text ?? "", `${where}.text`),
    image: given.has("image") ? image(given.get("image"), `${where}.image`) : undefined,
  };
}

const { style } = document.documentElement;

const READERS: Record<string, (value: unknown) => unknown> = {
  name: (value) => (theme.name = text(value, "name")),
  tagline: (value) => (theme.tagline = text(value, "tagline")),
  colors: (value) => {
    for (const [key, given] of entries(value, "colors", COLORS)) {
      const color = text(given, `colors.${key}`);
      if (!CSS.supports("color", color)) throw new Error(`colors.${key} is not a colour`);
      style.setProperty(`--${key}`, color);
    }
  },
  images: (value) => {
    for (const [key, given] of entries(value, "images", IMAGES)) {
      const url = image(given, `images.${key}`);
      if (key === "logo") theme.logo = url;
      else style.setProperty(`--${key}Image`, `url("${url}")`);
      if (key === "cardBack") style.setProperty("--cardBackSize", "cover");
    }
  },
  symbols: (value) => {
    for (const [id, given] of entries(value, "symbols")) {
      theme.symbols.set(id.toLowerCase(), image(given, `symbols.${id}`));
    }
  },
  marks: (value) => {
    for (const [id, given] of entries(value, "marks")) {
      const where = `marks.${id}`;
      theme.marks.set(
        id.toLowerCase(),
        list(given, where).map((mark) => text(mark, where)),
      );
    }
  },
  menu: (value) =>
    (theme.menu = list(value, "menu").map((item, i) => menuItem(item, `menu[${i}]`))),
};

function complain(error: unknown): void {
  toast(`theme.json: ${(error as Error).message}`, "error");
}

try {
  const response = await fetch("theme/theme.json");
  const given: unknown = response.ok ? await response.json() : {};
  // A mistake in one section leaves the others working.
  for (const section of entries(given, "the theme")) {
    try {
      const known = entries(Object.fromEntries([section]), "the theme", Object.keys(READERS));
      for (const [key, value] of known) READERS[key]?.(value);
    } catch (error) {
      complain(error);
    }
  }
} catch (error) {
  complain(error);
}
document.title = theme.name;
document.querySelector("link[rel=icon]")?.setAttribute("href", theme.logo);
