// The parts of a tournament's page that say how it is played and what it pays.

import { toMs } from "@croupier/sdk";
import type { Settings, TournamentView } from "@croupier/sdk/tournaments";
import { Fragment, useState } from "react";

import { chips, countdown } from "../format";
import { t } from "../text";
import { wordFor } from "../text/language";
import { Empty } from "../ui/parts";
import { costOf } from "./describe";

const words = t.tournaments;
/** How many levels are shown beyond the present one, until the player asks for all. */
const LEVELS_AHEAD = 10;

export function Prizes({ view: { prizes, progress } }: { view: TournamentView }) {
  const bands = prizes?.bands.filter(({ prize }) => prize > 0) ?? [];
  return (
    <>
      {bands.length === 0 ? (
        <Empty>{words.noPrizes}</Empty>
      ) : (
        <table className="terms">
          <thead>
            <tr>
              <th>{words.place}</th>
              <th className="number">{words.prize}</th>
            </tr>
          </thead>
          <tbody>
            {bands.map(({ firstPlace, lastPlace, prize }) => (
              <tr key={firstPlace}>
                <td>
                  {firstPlace === lastPlace
                    ? words.ordinal(firstPlace)
                    : words.places(words.ordinal(firstPlace), words.ordinal(lastPlace))}
                </td>
                <td className="number">{chips(prize)}</td>
              </tr>
            ))}
          </tbody>
        </table>
      )}
      {progress?.entryOpen && <p className="muted small">{words.prizesGrow}</p>}
    </>
  );
}

export function Levels({ settings: { levels }, present }: { settings: Settings; present: number }) {
  const [showsAll, setShowsAll] = useState(false);
  const shown = showsAll ? levels : levels.slice(0, present + LEVELS_AHEAD);
  return (
    <>
      <table className="terms">
        <thead>
          <tr>
            <th>{words.level}</th>
            <th>{words.blinds}</th>
            <th className="number">{words.length}</th>
          </tr>
        </thead>
        <tbody>
          {shown.map((level, index) => (
            <Fragment key={index}>
              <tr aria-current={index + 1 === present}>
                <td>{index + 1}</td>
                <td>
                  {chips(level.smallBlind)}/<wbr />
                  {chips(level.bigBlind)}
                  {level.ante > 0 && (
                    <span className="muted">{t.poker.ante(chips(level.ante))}</span>
                  )}
                </td>
                <td className="number">{countdown(toMs(level.duration))}</td>
              </tr>
              {toMs(level.breakDuration) > 0 && (
                <tr>
                  <td colSpan={3} className="muted">
                    {words.breakOf(countdown(toMs(level.breakDuration)))}
                  </td>
                </tr>
              )}
            </Fragment>
          ))}
        </tbody>
      </table>
      {shown.length < levels.length ? (
        <button onClick={() => setShowsAll(true)}>{words.allLevels}</button>
      ) : (
        <p className="muted small">{words.afterLastLevel}</p>
      )}
    </>
  );
}

export function Rules({ settings }: { settings: Settings }) {
  const { buyIn, fee, guarantee, startTime, minEntries, maxEntries, fillWithBots } = settings;
  const { lateEntryLevels, reentries } = settings;
  const { rules } = words;
  const lines = [
    rules.game(settings.seatCount),
    costOf(settings) > 0 ? words.split(chips(buyIn), fee > 0 ? chips(fee) : "") : rules.free,
    guarantee > 0 && rules.guarantee(chips(guarantee)),
    rules.stack(chips(settings.startingStack)),
    startTime ? rules.field(minEntries, maxEntries) : rules.whenFull(maxEntries),
    fillWithBots
      ? rules.bots(minEntries, wordFor(t.poker.levels, settings.botLevel) ?? "?")
      : !!startTime && rules.tooFew,
    lateEntryLevels > 0 && rules.late(lateEntryLevels),
    lateEntryLevels > 0 && reentries > 0 && rules.reentries(reentries),
    settings.everyoneAntes ? rules.everyoneAntes : rules.bigBlindAnte,
    rules.absent,
  ];
  return (
    <ul className="panel entries">{lines.map((line) => line && <li key={line}>{line}</li>)}</ul>
  );
}
