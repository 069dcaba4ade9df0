import { useKept } from "@client/hooks";
import { go } from "@client/route";
import { usePages } from "@client/ui/pager";
import { Scope } from "@croupier/sdk/accounts";

import { api } from "../api";
import { may } from "../session";
import { DataTable } from "../ui/data-table";
import { pathOf, PlayerLink } from "../ui/links";
import { LookUp } from "../ui/look-up";
import { Paged } from "../ui/paged";
import { Screen, Time } from "../ui/screen";
import { Standing } from "./profile";

function Results({ query }: { query: string }) {
  return (
    <Paged load={(pageToken) => api.support.searchPlayers({ query, pageToken })}>
      {({ players, nextPageToken }) => (
        <DataTable
          label="Players found"
          rows={players}
          empty={nextPageToken ? "Nobody so far. Try the next page." : "Nobody matches that."}
          columns={[
            { title: "Name", cell: (player) => <PlayerLink who={player} /> },
            { title: "Id", cell: ({ playerId }) => <code>{playerId}</code> },
            { title: "Account", cell: (player) => <Standing player={player} /> },
            { title: "Joined", cell: ({ createTime }) => <Time of={createTime} /> },
          ]}
        />
      )}
    </Paged>
  );
}

export function Search() {
  const [search, setSearch] = useKept("search", { query: "", count: 0 });
  const { setTrail } = usePages();
  if (!may(Scope.SUPPORT))
    return (
      <Screen title="Players" detail="Your key cannot search, so name the player exactly.">
        <LookUp
          label="Player’s id or registered name"
          action="Open"
          onSubmit={(player) => go(pathOf("players", player))}
        />
      </Screen>
    );
  const onSubmit = (query: string) => {
    setTrail([]);
    setSearch({ query, count: search.count + 1 });
  };
  return (
    <Screen
      title="Players"
      detail="Each search, and each look at a player, goes into the admin log."
    >
      <LookUp
        label="Part of a name, a player’s id, or an outside identity"
        action="Search"
        initial={search.query}
        onSubmit={onSubmit}
      />
      {search.query && <Results key={search.count} query={search.query} />}
    </Screen>
  );
}
