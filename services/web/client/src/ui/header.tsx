import type { Player } from "@croupier/sdk/accounts";
import { useEffect, useState } from "react";

import { casino } from "../casino";
import { chips } from "../format";
import { signal, useStore } from "../hooks";
import { muted } from "../sound";
import { theme } from "../theme";
import { Icon, IconButton } from "./icon";
import { explain } from "./toasts";

/** While the reels turn, the wallet must not give the result away. */
export const suspense = signal(false);

/** A hidden tab lets go of streams that it can do without: a browser allows six to a host. */
export const visible = signal(!document.hidden);
document.addEventListener("visibilitychange", () => visible.set(!document.hidden));

function Wallet() {
  const [wallet, setWallet] = useState<bigint>();
  const live = [useStore(visible), !useStore(suspense)].every(Boolean);
  useEffect(() => {
    if (live) return casino.balance.subscribe((balance) => setWallet(balance?.wallet));
  }, [live]);
  return (
    <a
      className={`wallet ${wallet && wallet < 0 ? "loss" : ""}`}
      href="#/report"
      title="Play chips, worth nothing"
    >
      <span className="chip" />
      <span className="unseen">Wallet: </span>
      {wallet === undefined ? "…" : chips(wallet)}
    </a>
  );
}

export function Header({ player }: { player?: Player }) {
  const quiet = useStore(muted);
  const { state, error } = useStore(casino.connection);
  return (
    <header className="header">
      <a className="brand" href="#/" aria-label={`${theme.name} menu`}>
        <img src={theme.logo} alt="" />
        <span>{theme.name}</span>
      </a>
      {player && <Wallet key={player.playerId} />}
      <IconButton
        icon={quiet ? "muted" : "sound"}
        label="Mute"
        aria-pressed={!!quiet}
        onClick={() => muted.set(quiet ? "" : "yes")}
      />
      {player && (
        <a className="who" href="#/account" aria-label={`Account of ${player.name}`}>
          <Icon name="user" />
          <bdi>{player.name}</bdi>
        </a>
      )}
      <div role="status" className="connection">
        {state === "reconnecting" && (
          <p>
            <span className="spinner" /> Reconnecting… Your seat and chips are safe.
          </p>
        )}
        {state === "failed" && (
          <p>
            {explain(error)} <button onClick={() => location.reload()}>Reload</button>
          </p>
        )}
      </div>
    </header>
  );
}
