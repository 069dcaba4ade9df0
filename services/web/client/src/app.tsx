import type { Player } from "@croupier/sdk/accounts";
import { Component, type ReactNode } from "react";

import { ArcadeLobby } from "./arcade/lobby";
import { MatchScreen } from "./arcade/match";
import { useMyMatches } from "./arcade/my-matches";
import { casino } from "./casino";
import { useKeys, useQuery, useStore } from "./hooks";
import { Hands } from "./poker/hands";
import { Lobby } from "./poker/lobby";
import { useMyTables } from "./poker/my-tables";
import { Replayer } from "./poker/replayer";
import { TableScreen } from "./poker/table";
import { go, lastGame, route } from "./route";
import { Account } from "./screens/account";
import { Leaderboard } from "./screens/leaderboard";
import { Limits } from "./screens/limits";
import { Menu } from "./screens/menu";
import { Report } from "./screens/report";
import { Statement } from "./screens/statement";
import { Welcome } from "./screens/welcome";
import { Slots } from "./slots/slots";
import { t } from "./text";
import { Footer } from "./ui/footer";
import { Header } from "./ui/header";
import { Notices } from "./ui/notices";
import { Loaded } from "./ui/parts";
import { Toasts } from "./ui/toasts";

function Screen({ path, player }: { path: string; player: Player }) {
  const [screen, id = "", extra = ""] = path.split("/");
  switch (screen) {
    case "poker":
      return <Lobby />;
    case "table":
      return <TableScreen id={id} inviteCode={extra} />;
    case "hands":
      return id ? <Replayer handId={id} tableId={extra} /> : <Hands />;
    case "slots":
      return <Slots machineId={id} />;
    case "arcade":
      return <ArcadeLobby gameId={id} />;
    case "match":
      return <MatchScreen id={id} inviteCode={extra} />;
    case "leaderboard":
      return <Leaderboard player={player} />;
    case "report":
      return <Report />;
    case "statement":
      return <Statement />;
    case "limits":
      return <Limits />;
    case "account":
      return <Account player={player} />;
    default:
      return <Menu player={player} />;
  }
}

/** Keeps a fault in one screen from blanking the page. */
class Boundary extends Component<{ children: ReactNode }, { error?: Error }> {
  override state: { error?: Error } = {};
  static getDerivedStateFromError = (error: Error) => ({ error });

  override render() {
    const { error } = this.state;
    if (!error) return this.props.children;
    return (
      <div className="state" role="alert">
        <p>{t.common.broken(error.message)}</p>
        <a href="#/">{t.common.toMenu}</a>
      </div>
    );
  }
}

function SignedIn({ player }: { player: Player }) {
  const path = useStore(route);
  useMyTables();
  useMyMatches();
  useKeys({ escape: () => go(path === "" ? lastGame.get() : "") });
  return (
    <>
      <Notices />
      <Boundary key={path}>
        <Screen path={path} player={player} />
      </Boundary>
    </>
  );
}

export function App() {
  const player = useStore(casino.session.player);
  const resumed = useQuery(() => casino.session.resume().then(() => true));
  return (
    <>
      <Header player={player} />
      <main>
        <Loaded query={resumed}>
          {() => (player ? <SignedIn key={player.playerId} player={player} /> : <Welcome />)}
        </Loaded>
      </main>
      <Footer />
      <Toasts />
    </>
  );
}
