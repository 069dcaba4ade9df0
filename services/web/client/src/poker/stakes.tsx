import { BotLevel, BotStyle, type Rake, type Settings, Structure } from "@croupier/sdk/tables";

import { useUpgraded } from "../features";
import { basisPoints, chips } from "../format";
import { t } from "../text";
import { wordFor } from "../text/language";

export const STRUCTURES = (
  [Structure.NO_LIMIT, Structure.POT_LIMIT, Structure.FIXED_LIMIT] as const
).map((each) => [each, t.poker.structures[each]] as const);

const BOT_LEVELS = (
  [BotLevel.BEGINNER, BotLevel.REGULAR, BotLevel.EXPERT, BotLevel.MASTER] as const
).map((each) => [each, t.poker.levels[each]] as const);

/** The levels that a host may choose. The master waits for the upgrade switch. */
export function useBotLevels() {
  const upgraded = useUpgraded();
  return BOT_LEVELS.filter(([level]) => upgraded || level !== BotLevel.MASTER);
}

export type Stakes = Pick<
  Settings,
  "structure" | "smallBlind" | "bigBlind" | "ante" | "minBuyIn" | "maxBuyIn" | "rake"
>;

/** Such as "1/2 no-limit". */
export function stakes(settings: Stakes | undefined): string {
  if (!settings) return "";
  const structure = wordFor(t.poker.structures, settings.structure)?.toLowerCase() ?? "";
  const ante = settings.ante > 0 ? t.poker.ante(chips(settings.ante)) : "";
  return `${chips(settings.smallBlind)}/${chips(settings.bigBlind)} ${structure}${ante}`;
}

/** Such as "5% rake", or nothing if the house takes none. */
export function rakeRate(rake: Rake | undefined): string {
  return rake?.basisPoints ? t.poker.rakeRate(basisPoints(rake.basisPoints)) : "";
}

/** All the terms of a table's rake, if it has one. */
export function RakeTerms({ rake }: { rake?: Rake }) {
  if (!rake?.basisPoints) return null;
  return (
    <p className="muted small">
      {t.poker.rakeTerms(basisPoints(rake.basisPoints), rake.cap > 0 ? chips(rake.cap) : "")}{" "}
      {rake.noFlopNoDrop && t.poker.noFlopNoDrop}
    </p>
  );
}

/** 100 big blinds, or the nearest that the table allows. */
export function usualStack({ bigBlind, minBuyIn, maxBuyIn }: Stakes): number {
  return Math.min(Number(maxBuyIn), Math.max(Number(minBuyIn), 100 * Number(bigBlind)));
}

export function Colluding({ settings }: { settings?: Settings }) {
  return settings?.botStyle === BotStyle.TEAM && <p className="warning">{t.poker.colluding}</p>;
}
