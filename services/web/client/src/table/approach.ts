import { go, type RoomKind, roomPath } from "../route";
import { signal } from "../stores";

/** The table whose screen is to open with the offer of a seat. */
export const approaching = signal("");

export function approach(
  table: { id: string; inviteCode: string },
  kind: RoomKind = "table",
): void {
  approaching.set(table.id);
  go(roomPath(kind, table));
}
