import { toDate } from "@croupier/sdk";
import type { BlockedPlayer, Player } from "@croupier/sdk/accounts";
import { useState } from "react";

import { casino } from "../casino";
import { useAllowed, useUpgraded } from "../features";
import { when } from "../format";
import { useQuery, useStore } from "../hooks";
import { quitTo } from "../route";
import { t } from "../text";
import { useAction } from "../ui/action";
import { Avatar, AVATAR_KEYS, ownAvatar } from "../ui/avatar";
import { Button } from "../ui/button";
import { Title } from "../ui/parts";
import { blocked, Report } from "../ui/person";
import { ChangePassword, DeleteAccount, ResetPassword } from "./account-dialogs";
import { Credentials, LeaveGuest } from "./credentials";
import { download } from "./download";
import { Rename } from "./rename";

const words = t.account;
const { people } = casino.api;
/** The most that a player may block. */
const MAX_BLOCKED = 500;

function Pictures({ name }: { name: string }) {
  const chosen = useStore(ownAvatar);
  const [busy, run] = useAction();
  const choose = async (avatarKey: string) => {
    // An update replaces the whole profile, and another app may keep its own metadata there.
    const { profile } = await people.getProfile({});
    await people.updateProfile({ profile: { avatarKey, metadata: profile?.metadata } });
    ownAvatar.set(avatarKey);
  };
  return (
    <section className="panel stack">
      <h2>{words.avatar}</h2>
      <div className="row wrap pictures">
        {(["", ...AVATAR_KEYS] as const).map((key) => (
          <button
            key={key}
            aria-label={key ? t.common.avatars[key] : words.initial}
            aria-pressed={key === chosen}
            onClick={() => busy || run(() => choose(key))}
          >
            <Avatar name={name} avatarKey={key} />
          </button>
        ))}
      </div>
      <p className="muted small">{words.aboutAvatar}</p>
    </section>
  );
}

function Blocked() {
  const { data, reload } = useQuery(() => people.listBlockedPlayers({ pageSize: MAX_BLOCKED }));
  const [busy, run] = useAction();
  const [reporting, setReporting] = useState<BlockedPlayer>();
  const unblock = async (playerId: string) => {
    await people.unblockPlayer({ playerId });
    blocked.set(blocked.get().filter((other) => other !== playerId));
    reload();
  };
  if (!data?.players.length) return null;
  return (
    <section className="stack">
      <h2>{words.blocked}</h2>
      <ul className="list">
        {data.players.map((player) => (
          <li key={player.playerId} className="entry">
            <bdi className="grow">{player.name}</bdi>
            <div className="row wrap">
              <button onClick={() => setReporting(player)}>{words.report}</button>
              <Button
                disabled={busy}
                meaning={data.players.length}
                onClick={() => run(() => unblock(player.playerId))}
              >
                {words.unblock}
              </Button>
            </div>
          </li>
        ))}
      </ul>
      {reporting && (
        <Report
          playerId={reporting.playerId}
          name={reporting.name}
          onClose={() => setReporting(undefined)}
        />
      )}
    </section>
  );
}

export function Account({ player }: { player: Player }) {
  const [dialog, setDialog] = useState<"password" | "reset" | "delete">();
  const [allowed, upgraded] = [useAllowed(), useUpgraded()];
  const close = () => setDialog(undefined);
  const [busy, run] = useAction();
  const logOut = () => casino.session.logOut().then(() => quitTo(""));
  const exportData = async () =>
    download("account.json", JSON.stringify(await casino.session.exportAccount(), null, 2));
  return (
    <div className="page narrow">
      <Title text={player.name} detail={words.since(when(toDate(player.createTime)))} />
      <section className="panel stack">
        {player.guest ? (
          <Credentials first="register" guest />
        ) : (
          <>
            <p>{words.registered}</p>
            <button onClick={() => setDialog("password")}>{words.changePassword}</button>
            <button onClick={() => setDialog("reset")}>{words.haveCode}</button>
            <Button disabled={busy} onClick={() => run(logOut)}>
              {words.logOut}
            </Button>
          </>
        )}
      </section>
      {upgraded && (
        <section className="panel stack">
          <h2>{words.profile}</h2>
          <a className="button" href={`#/player/${player.playerId}`}>
            {words.seeProfile}
          </a>
          {allowed("renaming") && <Rename player={player} />}
        </section>
      )}
      <Pictures name={player.name} />
      <Blocked />
      <section className="panel stack">
        <h2>{words.data}</h2>
        <a className="button" href="#/statement">
          {t.menu.screens.statement.title}
        </a>
        <Button disabled={busy} onClick={() => run(exportData)}>
          {words.export}
        </Button>
        <button className="loss" onClick={() => setDialog("delete")}>
          {words.delete}
        </button>
      </section>
      {player.guest && <LeaveGuest guest={player} />}
      {dialog === "password" && <ChangePassword onClose={close} />}
      {dialog === "reset" && <ResetPassword onClose={close} />}
      {dialog === "delete" && <DeleteAccount guest={player.guest} onClose={close} />}
    </div>
  );
}
