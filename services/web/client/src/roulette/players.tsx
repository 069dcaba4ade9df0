import { chips } from "../format";
import type { Someone } from "../table/any";
import { isMine } from "../table/news";
import { t } from "../text";
import { Avatar } from "../ui/avatar";
import { Dialog } from "../ui/dialog";
import type { Scene } from "./spin";
import { totalOf } from "./stakes";

const words = t.roulette;

/** Who is at the wheel, and what each has on this round. */
export function Players(props: {
  scene: Scene;
  onPick: (who: Someone) => void;
  onClose: () => void;
}) {
  const { scene, onPick, onClose } = props;
  const bettors = new Map(scene.round?.bettors.map((bettor) => [bettor.playerId, bettor]));
  return (
    <Dialog title={t.house.players(scene.seats.length)} onClose={onClose}>
      <ul className="stack">
        {scene.seats.map((seat) => {
          const { playerId, name, profile } = seat;
          const bettor = bettors.get(playerId);
          const pick = () => {
            onClose();
            onPick({ playerId, name });
          };
          return (
            <li key={playerId} className="row entry">
              <Avatar name={name} avatarKey={profile?.avatarKey} />
              <span className="grow">
                {isMine(seat) ? (
                  <bdi>{name}</bdi>
                ) : (
                  <button className="bare accent" onClick={pick}>
                    <bdi>{name}</bdi>
                  </button>
                )}
              </span>
              <span className="muted small">
                {bettor ? words.hasBet(chips(totalOf(bettor.bets)), bettor.finished) : words.noBet}
              </span>
            </li>
          );
        })}
      </ul>
    </Dialog>
  );
}
