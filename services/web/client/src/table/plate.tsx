import type { Seat } from "@croupier/sdk/tables";
import type { ReactNode } from "react";

import { chips, isolated } from "../format";
import { t } from "../text";
import { Avatar } from "../ui/avatar";

/** A seat's name and chips. With `onPick`, the whole of its parent is a button. */
export function Plate(props: { seat: Seat; onPick?: (seat: Seat) => void; children?: ReactNode }) {
  const { seat, onPick } = props;
  return (
    <>
      <div className="plate">
        <span className="name">
          {!seat.bot && <Avatar name={seat.name} avatarKey={seat.profile?.avatarKey} />}
          <bdi>{seat.name}</bdi>
          {seat.bot && <small>{t.play.bot}</small>}
        </span>
        <b>
          {chips(seat.stack)}
          {seat.pendingChips > 0 && ` +${chips(seat.pendingChips)}`}
        </b>
        {props.children}
      </div>
      {onPick && (
        <button
          className="cover"
          aria-label={t.people.about(isolated(seat.name))}
          onClick={() => onPick(seat)}
        />
      )}
    </>
  );
}
