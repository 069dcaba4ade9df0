import { FriendState } from "@croupier/sdk/accounts";
import { useState } from "react";

import { casino } from "../casino";
import { isolated } from "../format";
import { t } from "../text";
import { useAction } from "../ui/action";
import { Button } from "../ui/button";
import { Confirm } from "../ui/dialog";
import { useFriendState } from "./lists";

const words = t.friends;

/** The buttons for the next step with another player: to ask, to answer, or to part. */
export function Friendship(props: {
  playerId: string;
  name: string;
  /** Under a heading that already says that these are requests. */
  brief?: boolean;
}) {
  const { playerId, name, brief } = props;
  const state = useFriendState(playerId);
  const [busy, run] = useAction();
  const [removing, setRemoving] = useState(false);
  const remove = () => casino.friends.remove(playerId);
  const button = (text: string, call: () => Promise<unknown>, className?: string) => (
    <Button className={className} disabled={busy} onClick={() => run(call)}>
      {text}
    </Button>
  );
  // The first button stays the same element as its meaning changes, and so keeps the focus.
  const first = () => {
    switch (state) {
      case FriendState.UNSPECIFIED:
        return button(words.add, () => casino.friends.request(playerId), "accent");
      case FriendState.REQUEST_SENT:
        return button(words.cancel, remove);
      case FriendState.REQUEST_RECEIVED:
        return button(
          brief ? words.accept : words.acceptFriend,
          () => casino.friends.accept(playerId),
          "primary",
        );
      case FriendState.FRIENDS:
        return <Button onClick={() => setRemoving(true)}>{words.remove}</Button>;
      default:
        return null;
    }
  };
  return (
    <>
      {first()}
      {state === FriendState.REQUEST_RECEIVED && button(words.decline, remove)}
      {removing && (
        <Confirm
          title={words.askRemove(isolated(name))}
          action={words.confirmRemove}
          onConfirm={remove}
          onClose={() => setRemoving(false)}
        >
          <p>{words.aboutRemove}</p>
        </Confirm>
      )}
    </>
  );
}
