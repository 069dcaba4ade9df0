import { chips } from "../format";
import { t } from "../text";

/** What a round did to the player, by its net alone: chips that only came back are not a win. */
export function outcome(net: bigint): string {
  if (net > 0) return t.house.youWin(chips(net));
  return net < 0 ? t.house.youLose(chips(-net)) : t.house.youBreakEven;
}
