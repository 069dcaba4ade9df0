// The operator's theme.json, read as the page loads. docs/front-end/web.md describes it.

import { t } from "./text";
import { toast } from "./ui/toasts";

export interface MenuEntry {
  /** A route such as "poker" or "arcade/gomoku", "arcade" for every other game, or a link. */
  to: string;
  title?: string;
  text?: string;
  image?: string;
}

const SCREENS = [...Object.keys(t.menu.screens), "arcade", "table", "match"];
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
  tagline: t.menu.tagline,
  logo: "icon.svg",
  /** Images for slot symbols, by their ids. */
  symbols: new Map<string, string>(),
  /** What each seat draws in a grid game, by the game's id. */
  marks: new Map<string, string[]>(),
  menu: undefined as MenuEntry[] | undefined,
};

export function isLink(to: string): boolean {
  return /^https?:/i.test(to);
}

const mistakes: string[] = [];

/** Notes a mistake and carries on, so that it costs only the one value that holds it. */
function attempt(read: () => unknown): void {
  try {
    read();
  } catch (error) {
    mistakes.push((error as Error).message);
  }
}

/** Reads each member of an object apart. Keys are matched in any letter case. */
function members(
  value: unknown,
  where: string,
  known: string[] | undefined,
  read: (key: string, item: unknown) => unknown,
): void {
  if (typeof value !== "object" || !value || Array.isArray(value)) {
    throw new Error(`${where} must be an object`);
  }
  for (const [given, item] of Object.entries(value)) {
    const plain = given.trim().toLowerCase();
    const key = known ? known.find((each) => each.toLowerCase() === plain) : plain;
    if (key !== undefined) attempt(() => read(key, item));
    else mistakes.push(`${where} has no "${given}"; try ${known?.join(", ") ?? ""}`);
  }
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

function destination(value: unknown, where: string): string {
  const given = text(value, where);
  if (isLink(given)) {
    if (!URL.canParse(given)) throw new Error(`${where} is not a valid link`);
    return given;
  }
  const route = given.toLowerCase().replace(/^[#/]+|\/+$/g, "");
  if (SCREENS.includes(route.split("/")[0] ?? "")) return route;
  throw new Error(`${where} leads nowhere; try ${SCREENS.join(", ")} or a link`);
}

function menuEntry(value: unknown, where: string): MenuEntry {
  const entry: Partial<MenuEntry> = {};
  members(value, where, ["to", "title", "text", "image"], (key, given) => {
    const read = key === "to" ? destination : key === "image" ? image : text;
    Object.assign(entry, { [key]: read(given, `${where}.${key}`) });
  });
  if (!entry.title) delete entry.title;
  if (entry.to === undefined) throw new Error(`${where} is left out, as it has no valid "to"`);
  return { ...entry, to: entry.to };
}

const { style } = document.documentElement;

const READERS: Record<string, (value: unknown) => unknown> = {
  name: (value) => (theme.name = text(value, "name")),
  tagline: (value) => (theme.tagline = text(value, "tagline")),
  colors: (value) =>
    members(value, "colors", COLORS, (key, given) => {
      const color = text(given, `colors.${key}`);
      if (!CSS.supports("color", color)) throw new Error(`colors.${key} is not a colour`);
      style.setProperty(`--${key}`, color);
    }),
  images: (value) =>
    members(value, "images", IMAGES, (key, given) => {
      const url = image(given, `images.${key}`);
      if (key === "logo") theme.logo = url;
      else style.setProperty(`--${key}Image`, `url("${url}")`);
      if (key === "cardBack") style.setProperty("--cardBackSize", "cover");
    }),
  symbols: (value) =>
    members(value, "symbols", undefined, (id, given) =>
      theme.symbols.set(id, image(given, `symbols.${id}`)),
    ),
  marks: (value) =>
    members(value, "marks", undefined, (id, given) => {
      const marks = list(given, `marks.${id}`).map((mark) => text(mark, `marks.${id}`));
      theme.marks.set(id, marks);
    }),
  menu: (value) => {
    const menu: MenuEntry[] = [];
    const all = list(value, "menu");
    for (const [index, given] of all.entries()) {
      attempt(() => menu.push(menuEntry(given, `menu[${index}]`)));
    }
    if (menu.length > 0 || all.length === 0) theme.menu = menu;
  },
};

try {
  const response = await fetch("theme/theme.json");
  const given: unknown = response.ok ? await response.json() : {};
  members(given, "the theme", Object.keys(READERS), (key, value) => READERS[key]?.(value));
} catch (error) {
  mistakes.push((error as Error).message);
}
// These are for the operator, and name the file's own keys, so they are not translated.
if (mistakes.length > 0) toast(`theme.json: ${mistakes.join(". ")}`, "error");
document.title = theme.name;
document.querySelector("link[rel=icon]")?.setAttribute("href", theme.logo);
