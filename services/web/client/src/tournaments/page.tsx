import { hasEnded } from "@croupier/sdk";
import { Stage } from "@croupier/sdk/tournaments";
import { useState } from "react";

import { chips } from "../format";
import { InviteFriends } from "../friends/invite";
import { useKept, useTicks } from "../hooks";
import { t } from "../text";
import { Button } from "../ui/button";
import { Confirm } from "../ui/dialog";
import { Invite, Segments, Stat, Title } from "../ui/parts";
import { blindsOf, costText, entryText, isHostOf, nameOf, pagePath, stageText } from "./describe";
import { EntryButton } from "./entering";
import { Following } from "./following";
import { Standings } from "./standings";
import { Announcement, Figures, type Shown } from "./status";
import { Levels, Prizes, Rules } from "./terms";

const words = t.tournaments;

type Section = keyof typeof words.sections;
const SECTIONS = Object.entries(words.sections) as [Section, string][];

function Heading({ view }: Pick<Shown, "view">) {
  useTicks(1000);
  const detail = [stageText(view), costText(view.tournament?.settings)].join(" · ");
  return <Title text={nameOf(view)} detail={detail} back="tournaments" />;
}

/** How to bring others in, and for the host how to call it off. */
function Company({ tournament, view }: Shown) {
  const [asking, setAsking] = useState(false);
  if (hasEnded(view)) return null;
  return (
    <>
      {tournament.inviteCode && <Invite code={tournament.inviteCode} path={pagePath(view)} />}
      <div className="row wrap company">
        {view.progress?.entryOpen && <InviteFriends room={tournament} />}
        {isHostOf(view) && view.progress?.stage === Stage.REGISTERING && (
          <Button onClick={() => setAsking(true)}>{words.callOff}</Button>
        )}
      </div>
      {asking && (
        <Confirm
          title={words.askCallOff}
          action={words.callOff}
          onConfirm={() => tournament.cancel()}
          onClose={() => setAsking(false)}
        >
          <p>{words.aboutCallOff}</p>
        </Confirm>
      )}
    </>
  );
}

function Page({ tournament, view }: Shown) {
  const [section, setSection] = useKept<Section>("section", "standings");
  const settings = view.tournament?.settings;
  const { clock, prizePool = 0n, entries = 0, paidPlaces = 0 } = view.progress ?? {};
  const [standing = words.notEntered, ...more] = entryText(view);
  return (
    <div className="page">
      <Heading view={view} />
      <Announcement view={view} />
      <div className="panel row wrap entry">
        <p className="grow">
          <strong>{standing}</strong> {more.join(" ")}
        </p>
        <EntryButton view={view} />
      </div>
      <Company {...{ tournament, view }} />
      <dl className="stats panel">
        {clock?.level && <Stat label={words.blinds} value={blindsOf(clock.level)} />}
        {clock?.nextLevel && <Stat label={words.nextBlinds} value={blindsOf(clock.nextLevel)} />}
        <Figures {...{ tournament, view }} />
        {!clock && <Stat label={words.entriesLabel} value={chips(entries)} />}
        <Stat label={words.prizePool} value={chips(prizePool)} />
        {prizePool > 0 && <Stat label={words.paidPlaces} value={chips(paidPlaces)} />}
      </dl>
      <Segments label={words.section} options={SECTIONS} value={section} onChange={setSection} />
      {section === "standings" && <Standings {...{ tournament, view }} />}
      {section === "prizes" && <Prizes view={view} />}
      {section === "levels" && settings && (
        <Levels settings={settings} present={clock?.levelNumber ?? 0} />
      )}
      {section === "rules" && settings && <Rules settings={settings} />}
    </div>
  );
}

export function TournamentPage({ id, inviteCode }: { id: string; inviteCode: string }) {
  return (
    <Following {...{ id, inviteCode }}>
      {(tournament, view) => <Page {...{ tournament, view }} />}
    </Following>
  );
}
