import type { Player } from "@croupier/sdk/accounts";
import { Component, type ReactNode } from "react";

import { ArcadeLobby } from "./arcade/lobby";
import { MatchScreen } from "./arcade/match";
import { useMyMatches } from "./arcade/my-matches";
import { casino, refreshServerInfo } from "./casino";
import { useAllowed, useTournamentsOffered, useUpgraded } from "./features";
import { Friends } from "./friends/friends";
import { Invitations } from "./friends/invitations";
import { useFriendsStream } from "./friends/stream";
import { useKeys, useQuery, useStore } from "./hooks";
import { HouseTableScreen } from "./house/frame";
import { isHouseGame } from "./house/games";
import { HouseLobby } from "./house/lobby";
import { useMyHouseTables } from "./house/my-tables";
import { RoundScreen } from "./house/round";
import { Rounds } from "./house/rounds";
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
import { Profile } from "./screens/profile";
import { Report } from "./screens/report";
import { Statement } from "./screens/statement";
import { Welcome } from "./screens/welcome";
import { Slots } from "./slots/slots";
import { t } from "./text";
import { TournamentLobby } from "./tournaments/lobby";
import { useMyTournaments } from "./tournaments/my-tournaments";
import { TournamentPage } from "./tournaments/page";
import { SeatScreen } from "./tournaments/seat";
import { Footer } from "./ui/footer";
import { Header } from "./ui/header";
import { Notices } from "./ui/notices";
import { Empty, Loaded } from "./ui/parts";
import { Toasts } from "./ui/toasts";

/** The game that each lobby needs. A table, a tournament or a match still opens, so that a player can leave it. */
const GAMES = new Map(Object.entries({ poker: "holdem", slots: "slots", arcade: "arcade" }));

function Screen({ path, player }: { path: string; player: Player }) {
  const [screen, id = "", extra = ""] = path.split("/");
  const [allowed, upgraded] = [useAllowed(), useUpgraded()];
  const hasTournaments = useTournamentsOffered();
  const game = isHouseGame(screen) && !id ? screen : GAMES.get(screen ?? "");
  const isWithheld = game
    ? !allowed(game)
    : !upgraded && (screen === "friends" || screen === "player");
  if (isWithheld || (screen === "tournaments" && !hasTournaments))
    return (
      <Empty>
        <h1>{t.common.notOffered}</h1>
        <a href="#/">{t.common.toMenu}</a>
      </Empty>
    );
  switch (screen) {
    case "poker":
      return <Lobby />;
    case "table":
      return <TableScreen id={id} inviteCode={extra} />;
    case "tournaments":
      return <TournamentLobby />;
    case "tournament":
      return <TournamentPage id={id} inviteCode={extra} />;
    case "tournament-table":
      return <SeatScreen id={id} />;
    case "hands":
      return id ? <Replayer handId={id} tableId={extra} /> : <Hands />;
    case "blackjack":
    case "roulette":
      return id ? (
        <HouseTableScreen game={screen} id={id} inviteCode={extra} />
      ) : (
        <HouseLobby game={screen} />
      );
    case "rounds":
      if (!isHouseGame(id)) return <Menu player={player} />;
      return extra ? <RoundScreen game={id} roundId={extra} /> : <Rounds game={id} />;
    case "slots":
      return <Slots machineId={id} />;
    case "arcade":
      return <ArcadeLobby gameId={id} />;
    case "match":
      return <MatchScreen id={id} inviteCode={extra} />;
    case "leaderboard":
      return <Leaderboard player={player} />;
    case "friends":
      return <Friends />;
    case "player":
      return <Profile playerId={id || player.playerId} />;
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
  useMyTournaments();
  useMyHouseTables();
  useMyMatches();
  useFriendsStream(player.playerId);
  useKeys({ escape: () => go(path === "" ? lastGame.get() : "") });
  return (
    <>
      <Notices />
      <Invitations />
      <Boundary key={path}>
        <Screen path={path} player={player} />
      </Boundary>
    </>
  );
}

export function App() {
  const player = useStore(casino.session.player);
  // The first screen waits to hear what is on offer.
  const resumed = useQuery(() => Promise.all([casino.session.resume(), refreshServerInfo()]));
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
