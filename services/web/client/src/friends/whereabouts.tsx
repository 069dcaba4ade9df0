import { hasReason } from "@croupier/sdk";
import type { Presence } from "@croupier/sdk/accounts";

import { casino } from "../casino";
import { isolated } from "../format";
import { useQuery, useStore } from "../hooks";
import { isHouseGame } from "../house/games";
import { t } from "../text";
import { friends } from "./stream";

const words = t.friends;

/** Says nothing of a friend who does not share it, as they may well be online. */
export function Online({ presence }: { presence: Presence }) {
  return (
    <span className={presence.online ? "presence gain" : "presence"}>
      {presence.online ? words.online : words.offline}
    </span>
  );
}

function TableLink({ game, tableId }: { game: string; tableId: string }) {
  const invitation = useStore(friends)?.invitations.find(({ venue }) => venue?.id === tableId);
  const inviteCode = invitation?.inviteCode ?? "";
  const { data, error } = useQuery(
    async () =>
      isHouseGame(game)
        ? { ...(await casino.api.house.getTable({ tableId, inviteCode })), inviteCode }
        : casino.api.tables.getTable({ tableId, inviteCode }),
    inviteCode,
  );
  if (hasReason(error, "TABLE_NOT_FOUND"))
    return <span className="muted small">{words.atPrivateTable}</span>;
  const name = data?.table?.settings?.name;
  const path = [isHouseGame(game) ? game : "table", tableId, data?.inviteCode]
    .filter(Boolean)
    .join("/");
  return (
    (data ?? error) && (
      <a className="button accent" href={`#/${path}`}>
        {name ? words.goTo(isolated(name)) : words.goToTable}
      </a>
    )
  );
}

/** A way to each table where a friend sits. */
export function TableLinks({ presence }: { presence?: Presence }) {
  return presence?.tables
    .filter(({ game }) => game === "holdem" || isHouseGame(game))
    .map(({ game, id }) => <TableLink key={id} game={game} tableId={id} />);
}
