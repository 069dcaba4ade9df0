import { Loaded } from "@client/ui/parts";
import { Scope } from "@croupier/sdk/accounts";

import { api } from "../api";
import { useData } from "../hooks";
import { may } from "../session";
import { nameOf, pathOf } from "../ui/links";
import { Badge, Panel, Screen, Views } from "../ui/screen";
import { PlayerButtons } from "./buttons";
import { Hands, Rounds } from "./hands";
import { Profile, Standing } from "./profile";
import { Statement } from "./statement";

const TABS = [
  ["statement", "Statement"],
  ["hands", "Poker hands"],
  ["blackjack", "Blackjack"],
  ["roulette", "Roulette"],
] as const;

function History({ player, tab }: { player: string; tab: string }) {
  if (tab === "statement") return <Statement player={player} />;
  if (tab === "hands") return <Hands player={player} />;
  return (tab === "blackjack" || tab === "roulette") && <Rounds player={player} game={tab} />;
}

function Known({ player, tab }: { player: string; tab: string }) {
  const query = useData(() => api.admin.findPlayer({ player }));
  const account = query.data?.player;
  const path = pathOf("players", player);
  const detail = account && (
    <>
      <Standing player={account} /> {query.data?.muteEndTime && <Badge tone="warn">Muted</Badge>}
    </>
  );
  return (
    <Screen title={account ? nameOf(account) : "Player"} detail={detail} back="players">
      <Loaded query={query}>
        {(found) => (
          <>
            {account && <PlayerButtons who={account} found={found} />}
            <Views
              label="About this player"
              current={tab ? `${path}/${tab}` : path}
              views={[
                [path, "Profile"],
                ...TABS.map(([id, name]): [string, string] => [`${path}/${id}`, name]),
              ]}
            />
            {tab ? <History key={tab} player={player} tab={tab} /> : <Profile found={found} />}
          </>
        )}
      </Loaded>
    </Screen>
  );
}

/** `player` is an id or a registered name. */
export function PlayerScreen({ player, tab }: { player: string; tab: string }) {
  if (may(Scope.SUPPORT)) return <Known player={player} tab={tab} />;
  return (
    <Screen title={player} back="players">
      <Panel title="What you can do">
        <p className="muted">Your key cannot read this player’s account, or tell that it exists.</p>
        <PlayerButtons who={{ playerId: player }} />
      </Panel>
    </Screen>
  );
}
