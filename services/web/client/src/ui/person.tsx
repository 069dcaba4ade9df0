// What a player can do about another, from a seat, a line of chat or a list.

import { AbuseKind, FriendState } from "@croupier/sdk/accounts";
import { type ReactNode, useState } from "react";

import { casino } from "../casino";
import { useUpgraded } from "../features";
import { field, isolated } from "../format";
import { Friendship } from "../friends/friendship";
import { useFriendState } from "../friends/lists";
import { useQuery } from "../hooks";
import { route } from "../route";
import { signal } from "../stores";
import { t } from "../text";
import { useAction } from "./action";
import { Button } from "./button";
import { Dialog } from "./dialog";
import { Field, Form, Select } from "./parts";
import { toast } from "./toasts";

/** Those blocked since the page loaded. The server holds back their new lines; this hides the old. */
export const blocked = signal<string[]>([]);

const KINDS = [
  AbuseKind.CHAT,
  AbuseKind.PROFILE,
  AbuseKind.SPAM,
  AbuseKind.CHEATING,
  AbuseKind.UNSPECIFIED,
].map((kind) => [kind, t.people.kinds[kind]] as const);

interface Props {
  playerId: string;
  name: string;
  /** A line of their chat. */
  quote?: string;
  onClose: () => void;
}

export function Report({ playerId, name, quote, onClose }: Props) {
  const [kind, setKind] = useState<AbuseKind>(AbuseKind.CHAT);
  const [busy, run] = useAction();
  const send = async (comment: string) => {
    await casino.api.people.reportPlayer({ playerId, kind, comment, quote });
    toast(t.people.reported);
    onClose();
  };
  return (
    <Dialog title={t.people.reportTitle(isolated(name))} onClose={onClose}>
      <Form onSubmit={(form) => run(() => send(field(form, "comment")))}>
        {quote && <Quote text={quote} />}
        <Select label={t.people.what} options={KINDS} value={kind} onChange={setKind} />
        <Field label={t.people.comment} name="comment" maxLength={200} autoComplete="off" />
        <Button className="primary" disabled={busy}>
          {t.people.send}
        </Button>
      </Form>
    </Dialog>
  );
}

function Quote({ text }: { text: string }) {
  return (
    <p className="muted">
      <bdi>{text}</bdi>
    </p>
  );
}

/** `children` are what the game adds, such as removing a guest. */
export function Person({ children, ...props }: Props & { children?: ReactNode }) {
  const { playerId, name, quote, onClose } = props;
  const { people } = casino.api;
  const [reporting, setReporting] = useState(false);
  const [busy, run] = useAction();
  const friendState = useFriendState(playerId);
  const profile = `player/${playerId}`;
  const offersProfile = useUpgraded() && route.get() !== profile;
  const isBlocked = useQuery(async () => {
    let pageToken = "";
    do {
      const page = await people.listBlockedPlayers({ pageSize: 100, pageToken });
      if (page.players.some((each) => each.playerId === playerId)) return true;
      pageToken = page.nextPageToken;
    } while (pageToken);
    return false;
  }).data;
  const toggle = async () => {
    await (isBlocked ? people.unblockPlayer({ playerId }) : people.blockPlayer({ playerId }));
    const others = blocked.get().filter((other) => other !== playerId);
    blocked.set(isBlocked ? others : [...others, playerId]);
    if (!isBlocked) toast(t.people.blocked);
    onClose();
  };
  if (reporting) return <Report {...props} />;
  return (
    <Dialog title={name} onClose={onClose}>
      {quote && <Quote text={quote} />}
      {offersProfile && (
        <a className="button" href={`#/${profile}`}>
          {t.profile.see}
        </a>
      )}
      {!isBlocked && <Friendship playerId={playerId} name={name} />}
      <Button disabled={busy} onClick={() => run(toggle)}>
        {isBlocked
          ? t.people.unblock
          : friendState === FriendState.FRIENDS
            ? t.people.blockFriend
            : t.people.block}
      </Button>
      <Button onClick={() => setReporting(true)}>
        {quote ? t.people.reportMessage : t.people.reportPlayer}
      </Button>
      {children}
    </Dialog>
  );
}
