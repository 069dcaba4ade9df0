import type { PublicPlayer } from "@croupier/sdk/accounts";
import type { ReactNode } from "react";

import { Avatar } from "../ui/avatar";

/** A player in a list, with `children` as the buttons. */
export function PlayerRow(props: {
  player: PublicPlayer;
  detail?: ReactNode;
  /** Makes the name a button. */
  onPick?: (player: PublicPlayer) => void;
  children?: ReactNode;
}) {
  const { player, detail, onPick, children } = props;
  const name = <bdi>{player.name}</bdi>;
  return (
    <li className="entry contact">
      <div className="row grow">
        <Avatar name={player.name} avatarKey={player.profile?.avatarKey} />
        <div className="grow">
          {onPick ? (
            <button className="player-name" onClick={() => onPick(player)}>
              {name}
            </button>
          ) : (
            name
          )}
          {detail && <p className="muted small">{detail}</p>}
        </div>
      </div>
      <div className="row wrap buttons">{children}</div>
    </li>
  );
}
