import type { HouseTable, LiveMatch, LiveTable, Store } from "@croupier/sdk";

import { route } from "./route";

/**
 * Calls `attach` once for each room that the SDK opens, and `update` after any change to a room,
 * to the list or to the route. Changes that come together give one call, after their events.
 */
export function followRooms<Room extends Store<unknown>>(
  open: Store<readonly Room[]>,
  attach: (room: Room) => void,
  update: (rooms: readonly Room[]) => void,
): () => void {
  const known = new WeakSet<Room>();
  let due = false;
  const changed = () => {
    if (due) return;
    due = true;
    queueMicrotask(() => {
      due = false;
      update(open.get());
    });
  };
  open.subscribe((rooms) => {
    for (const room of rooms.filter((each) => !known.has(each))) {
      known.add(room);
      attach(room);
      room.subscribe(changed);
    }
    changed();
  });
  route.subscribe(changed);
  return changed;
}

/** Whenever the screen changes, closes each room that `isWanted` turns down. */
export function closeUnwanted<Room extends LiveTable | HouseTable | LiveMatch>(
  open: Store<readonly Room[]>,
  isWanted: (room: Room) => boolean,
): void {
  route.subscribe(() => {
    for (const room of open.get().filter((each) => each.get())) {
      // A stream that is catching up may not show a seat that was just taken.
      room
        .until(() => true)
        .then(() => isWanted(room) || room.close())
        .catch(() => undefined);
    }
  });
}
