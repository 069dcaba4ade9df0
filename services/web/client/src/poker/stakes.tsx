import { BotLevel, BotStyle, type Settings, Structure } from "@croupier/sdk/tables";

import { chips } from "../format";
import { t } from "../text";
import { wordFor } from "../text/language";

export const STRUCTURES = (
  [Structure.NO_LIMIT, Structure.POT_LIMIT, Structure.FIXED_LIMIT] as const
).map((each) => [each, t.poker.structures[each]] as const);

export const BOT_LEVELS = ([BotLevel.BEGINNER, BotLevel.REGULAR, BotLevel.EXPERT] as const).map(
  (each) => [each, t.poker.levels[each]] as const,
);

export type Stakes = Pick<
  Settings,
  "structure" | "smallBlind" | "bigBlind" | "ante" | "minBuyIn" | "maxBuyIn"
>;

/** Such as "1/2 no-limit". */
export function stakes(settings: Stakes | undefined): string {
  if (!settings) return "";
  const structure = wordFor(t.poker.structures, settings.structure)?.toLowerCase() ?? "";
  const ante = settings.ante > 0 ? t.poker.ante(chips(settings.ante)) : "";
  return `${chips(settings.smallBlind)}/${chips(settings.bigBlind)} ${structure}${ante}`;
}

/** 100 big blinds, or the nearest that the table allows. */
export function usualStack({ bigBlind, minBuyIn, maxBuyIn }: Stakes): number {
  return Math.min(Number(maxBuyIn), Math.max(Number(minBuyIn), 100 * Number(bigBlind)));
}

export function Colluding({ settings }: { settings?: Settings }) {
  return settings?.botStyle === BotStyle.TEAM && <p className="warning">{t.poker.colluding}</p>;
}
