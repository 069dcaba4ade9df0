import { type LiveRoulette, toMs } from "@croupier/sdk";
import { type Spot } from "@croupier/sdk/roulette";
import { Wheel } from "@croupier/sdk/tables";
import { useState } from "react";

import { casino } from "../casino";
import { useQuery } from "../hooks";
import { ChipPicker, chipValues } from "../house/chips";
import type { GameProps } from "../house/frame";
import { seatBar } from "../house/seat-bar";
import { isMine } from "../table/news";
import { t } from "../text";
import { useAction } from "../ui/action";
import { IconButton } from "../ui/icon";
import { Loaded } from "../ui/parts";
import { useBetting } from "./betting";
import { Moves } from "./moves";
import { Odds } from "./odds";
import { Players } from "./players";
import { useScene } from "./spin";
import { Stage } from "./stage";
import { pilesOf } from "./stakes";
import { ClosingClock, Result, Status, Sums } from "./status";

const words = t.roulette;
/** An even-money bet covers 18 numbers, and so has 18 times one number's limit. */
const WIDEST_SPOT = 18n;

export function RouletteTable(props: GameProps<LiveRoulette>) {
  const { table, state, settings, bubbles, onPick } = props;
  const { wheel = Wheel.UNSPECIFIED, minBet = 1n, maxStraightBet = 1n } = settings.roulette ?? {};
  const layout = useQuery(() => table.layout(), [wheel, minBet, maxStraightBet].join());
  const scene = useScene(table, state);
  const betting = useBetting(table);
  const [, run] = useAction();
  const [chosen, setChosen] = useState(0);
  const [dialog, setDialog] = useState<"odds" | "players">();
  const onClose = () => setDialog(undefined);

  const { round, seats, spinning } = scene;
  const spots = layout.data?.spots ?? [];
  const [seat, mine] = [seats.find(isMine), round?.bettors.find(isMine)];
  const open = !!seat && !!round && !round.result && !spinning;
  const piles = pilesOf(round?.bettors ?? [], casino.session.player.get()?.playerId ?? "");
  const values = chipValues(minBet, maxStraightBet * WIDEST_SPOT);
  const stack = seat?.stack ?? 0n;
  const chip = values.findLast((value) => value <= chosen && value <= stack) ?? Number(minBet);
  const place = async (spot: Spot) => {
    if (!open) throw new Error(seat ? words.closed : words.sitFirst);
    await betting.place(spot, chip);
  };

  // An offer of more chips would tell a player who has staked everything that they have lost.
  const bar = !(spinning && mine) && seatBar(props, round?.result && <Result round={round} />);
  const clock = round?.closeTime && (
    <ClosingClock key={toMs(round.closeTime)} closeTime={round.closeTime} />
  );
  return (
    <>
      <div className="felt-frame roulette">
        <Loaded query={layout}>
          {(layout) => (
            <Stage
              {...{ layout, scene, piles, bubbles }}
              onBet={(spot) => run(() => place(spot))}
              onOdds={() => setDialog("odds")}
            />
          )}
        </Loaded>
      </div>
      <section className="actions roulette-actions" aria-label={t.play.moves}>
        {bar || (
          <>
            <div className="row status">
              <div className="grow">
                <p role="status">
                  <Status scene={scene} />
                </p>
                <Sums {...{ scene, spots, wheel }} />
              </div>
            </div>
            <div className="tray">
              <IconButton
                icon="friends"
                label={t.house.players(seats.length)}
                onClick={() => setDialog("players")}
              >
                <small aria-hidden>{seats.length}</small>
              </IconButton>
              <ChipPicker values={values} value={chip} most={stack} onChange={setChosen} />
              {clock}
            </div>
            <Moves {...{ betting, open, mine }} />
          </>
        )}
        {bar && <div className="tray">{clock}</div>}
      </section>
      {dialog === "odds" && (
        <Odds {...{ spots, wheel, piles, onClose }} chip={open ? chip : undefined} onBet={place} />
      )}
      {dialog === "players" && <Players {...{ scene, onPick, onClose }} />}
    </>
  );
}
