import type { LiveTournament } from "@croupier/sdk";
import { EntryState, Period, type TournamentView } from "@croupier/sdk/tournaments";

import { chips, countdown } from "../format";
import { useTicks } from "../hooks";
import { t } from "../text";
import { Stat } from "../ui/parts";
import { holdUp, nextPrize } from "./describe";

const words = t.tournaments;

export interface Shown {
  tournament: LiveTournament;
  view: TournamentView;
}

/** How a running tournament stands, as the terms of a `<dl>`. */
export function Figures({ tournament, view }: Shown) {
  useTicks(500);
  const { progress, myEntry } = view;
  if (!progress?.clock) return null;
  const { levelNumber, period } = progress.clock;
  const next = nextPrize(view);
  return (
    <>
      <Stat
        label={period === Period.BREAK ? words.onBreak : words.levelNumber(levelNumber)}
        value={countdown(tournament.timeLeft() ?? 0)}
      />
      <Stat
        label={words.left}
        value={`${chips(progress.playersLeft)}/${chips(progress.entries)}`}
      />
      <Stat label={words.average} value={chips(progress.averageStack)} />
      {myEntry?.state === EntryState.PLAYING && (
        <Stat label={words.myRank} value={words.ordinal(myEntry.rank)} />
      )}
      {next && (
        <Stat
          label={words.nextPrize}
          value={words.prizeAt(chips(next.prize), words.ordinal(next.place))}
        />
      )}
    </>
  );
}

/** Says why play has stopped or slowed, unless there is `news`. It is always there, to be announced. */
export function Announcement({ view, news }: { view: TournamentView; news?: string }) {
  const text = news ?? holdUp(view.progress);
  return (
    <div className="announcement" role="status">
      {text && <p className="banner">{text}</p>}
    </div>
  );
}
