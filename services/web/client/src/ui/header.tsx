import type { Player } from "@croupier/sdk/accounts";
import { useEffect, useState } from "react";

import { casino } from "../casino";
import { useUpgraded } from "../features";
import { chips } from "../format";
import { FriendsLink } from "../friends/link";
import { useStore } from "../hooks";
import { muted } from "../sound";
import { signal, visible } from "../stores";
import { t } from "../text";
import { theme } from "../theme";
import { Avatar, useOwnAvatar } from "./avatar";
import { explain } from "./explain";
import { IconButton } from "./icon";

/** While the reels turn, the wallet must not give the result away. */
export const suspense = signal(false);

function Wallet() {
  const [wallet, setWallet] = useState<bigint>();
  const live = useStore(visible);
  useEffect(() => {
    if (!live) return;
    // The stream stays open under the suspense, so that each pause between spins shows the news.
    const show = () => {
      const balance = casino.balance.get();
      if (balance && !suspense.get()) setWallet(balance.wallet);
    };
    const stops = [casino.balance.subscribe(show), suspense.subscribe(show)];
    return () => stops.forEach((stop) => stop());
  }, [live]);
  return (
    <a
      className={`wallet ${wallet && wallet < 0 ? "loss" : ""}`}
      href="#/report"
      title={t.common.playChips}
    >
      <span className="chip" />
      <span className="unseen">{t.common.wallet}</span>
      {wallet === undefined ? "…" : chips(wallet)}
    </a>
  );
}

function Who({ player: { playerId, name } }: { player: Player }) {
  return (
    <a className="who" href="#/account" aria-label={t.common.accountOf(name)}>
      <Avatar name={name} avatarKey={useOwnAvatar(playerId)} />
      <bdi>{name}</bdi>
    </a>
  );
}

export function Header({ player }: { player?: Player }) {
  const quiet = useStore(muted);
  const upgraded = useUpgraded();
  const { state, error } = useStore(casino.connection);
  return (
    <header className="header">
      <a className="brand" href="#/" aria-label={t.common.menuOf(theme.name)}>
        <img src={theme.logo} alt="" />
        <span>{theme.name}</span>
      </a>
      {player && <Wallet key={player.playerId} />}
      <IconButton
        icon={quiet ? "muted" : "sound"}
        label={t.common.mute}
        aria-pressed={!!quiet}
        onClick={() => muted.set(quiet ? "" : "yes")}
      />
      {player && upgraded && <FriendsLink />}
      {player && <Who player={player} />}
      <div role="status" className="connection">
        {state === "reconnecting" && (
          <p>
            <span className="spinner" /> {t.common.reconnecting}
          </p>
        )}
        {state === "failed" && (
          <p>
            {explain(error)} <button onClick={() => location.reload()}>{t.common.reload}</button>
          </p>
        )}
      </div>
    </header>
  );
}
