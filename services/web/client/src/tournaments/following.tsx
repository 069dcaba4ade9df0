// Only a tournament that is on screen takes a stream, as a browser allows six to a host.

import type { LiveTournament } from "@croupier/sdk";
import type { TournamentView } from "@croupier/sdk/tournaments";
import { type ReactNode, useEffect, useState } from "react";

import { casino } from "../casino";
import { useStore } from "../hooks";
import { roomPath } from "../route";
import { signal, visible } from "../stores";
import { t } from "../text";
import { Missing } from "../ui/missing";
import { Loading } from "../ui/parts";

const words = t.tournaments;
const POLL_MS = 3000;

/** The tournament whose page or table is showing. */
export const onScreen = signal<LiveTournament | undefined>(undefined);

/** Poker, the wallet and friends have three connections, and calls need one. */
function useSpareConnection(): boolean {
  const arcade = Math.min(1, useStore(casino.arcade.open).length);
  const house = useStore(casino.blackjack.open).length + useStore(casino.roulette.open).length;
  return arcade + house < 2;
}

type Children = (tournament: LiveTournament, view: TournamentView) => ReactNode;

function Live({ tournament, children }: { tournament: LiveTournament; children: Children }) {
  const view = useStore(tournament);
  const [isVisible, mayStream] = [useStore(visible), useSpareConnection()];
  useEffect(() => {
    if (!isVisible) return;
    if (mayStream) {
      tournament.setStreaming(true);
      return () => tournament.setStreaming(false);
    }
    const poll = () => void tournament.refresh().catch(() => undefined);
    poll();
    const timer = setInterval(poll, POLL_MS);
    return () => clearInterval(timer);
  }, [tournament, isVisible, mayStream]);
  if (useStore(tournament.status) !== "gone")
    return view ? children(tournament, view) : <Loading />;
  return (
    <Missing
      title={words.notFound}
      text={words.needsCode}
      find={async (code) => roomPath("tournament", await casino.tournaments.watchInvite(code))}
    >
      <a className="button" href="#/tournaments">
        {words.toLobby}
      </a>
    </Missing>
  );
}

/** Shows a tournament, and keeps it up to date. */
export function Following(props: { id: string; inviteCode?: string; children: Children }) {
  const { id, inviteCode } = props;
  const [tournament, setTournament] = useState<LiveTournament>();
  useEffect(() => {
    const watched = casino.tournaments.watch(id, inviteCode);
    setTournament(watched);
    onScreen.set(watched);
    return () => onScreen.set(undefined);
  }, [id, inviteCode]);
  return tournament ? <Live tournament={tournament}>{props.children}</Live> : <Loading />;
}
