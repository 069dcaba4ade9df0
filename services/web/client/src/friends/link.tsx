import { FriendState } from "@croupier/sdk/accounts";

import { t } from "../text";
import { Icon } from "../ui/icon";
import { useContacts } from "./lists";

const MOST_COUNTED = 9;

/** The header's way to the friends screen, with a badge while requests wait for an answer. */
export function FriendsLink() {
  const count = useContacts(FriendState.REQUEST_RECEIVED).length;
  const label = count > 0 ? t.friends.withRequests(count) : t.menu.screens.friends.title;
  return (
    <a className="round" href="#/friends" aria-label={label} title={label}>
      <Icon name="friends" />
      {count > 0 && (
        <span className="badge" aria-hidden>
          {count > MOST_COUNTED ? `${MOST_COUNTED}+` : count}
        </span>
      )}
    </a>
  );
}
