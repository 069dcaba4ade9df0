import { toDate } from "@croupier/sdk";
import type { GetPlayerResponse, PokerStatistics } from "@croupier/sdk/accounts";
import { useState } from "react";

import { casino } from "../casino";
import { useAllowed } from "../features";
import { chips, percent, when } from "../format";
import { Friendship } from "../friends/friendship";
import { useQuery } from "../hooks";
import { previousPath } from "../route";
import { Cards } from "../table/card";
import { t } from "../text";
import { Avatar } from "../ui/avatar";
import { Loaded, Stat, Title } from "../ui/parts";
import { Person } from "../ui/person";

const words = t.profile;

function Poker({ record }: { record?: PokerStatistics }) {
  return (
    <section className="panel stack" aria-label={words.poker}>
      <h2>{words.poker}</h2>
      {!record?.handsPlayed ? (
        <p className="muted">{words.noHands}</p>
      ) : (
        <>
          <dl className="stats record">
            <Stat label={words.handsPlayed} value={chips(record.handsPlayed)} />
            <Stat label={words.handsWon} value={chips(record.handsWon)} />
            <Stat
              label={words.showdownsWon}
              value={words.outOf(chips(record.showdownsWon), chips(record.showdowns))}
            />
            <Stat label={words.biggestPot} value={chips(record.biggestPot)} />
            <Stat label={words.vpip} value={percent(record.vpip)} />
            <Stat label={words.pfr} value={percent(record.pfr)} />
          </dl>
          <p className="muted small">{words.aboutShares}</p>
          {record.bestHand && (
            <div className="row wrap apart best-hand">
              <dl>
                <Stat label={words.bestHand} value={t.cards.hand(record.bestHand)} />
              </dl>
              <Cards cards={record.bestHand.bestCards} />
            </div>
          )}
        </>
      )}
    </section>
  );
}

/** Keys and values of an app's own, shown as they were written. */
function Fields(props: { title: string; about: string; fields?: Record<string, string> }) {
  const entries = Object.entries(props.fields ?? {}).sort(([a], [b]) => a.localeCompare(b));
  if (entries.length === 0) return null;
  return (
    <section className="panel stack" aria-label={props.title}>
      <h2>{props.title}</h2>
      <dl className="facts">
        {entries.map(([key, value]) => (
          <div key={key}>
            <dt>{key}</dt>
            <dd>
              <bdi>{value}</bdi>
            </dd>
          </div>
        ))}
      </dl>
      <p className="muted small">{props.about}</p>
    </section>
  );
}

function Page({ found: { player, createTime, poker } }: { found: GetPlayerResponse }) {
  const [more, setMore] = useState(false);
  const allowed = useAllowed();
  if (!player) return null;
  const { playerId, name, guest, profile } = player;
  const since = t.account.since(when(toDate(createTime)));
  return (
    <div className="page profile">
      <Title text={name} detail={guest ? `${words.guest} · ${since}` : since} back={previousPath()}>
        <Avatar name={name} avatarKey={profile?.avatarKey} />
      </Title>
      {playerId === casino.session.player.get()?.playerId ? (
        <p className="muted">
          {words.own} <a href="#/account">{t.menu.screens.account.title}</a>
        </p>
      ) : (
        <div className="row wrap">
          <Friendship playerId={playerId} name={name} />
          <button onClick={() => setMore(true)}>{words.blockOrReport}</button>
        </div>
      )}
      <Fields title={words.studio} about={words.aboutStudio} fields={profile?.studioFields} />
      {allowed("holdem") && <Poker record={poker} />}
      <Fields title={words.written} about={words.aboutWritten} fields={profile?.metadata} />
      {more && <Person playerId={playerId} name={name} onClose={() => setMore(false)} />}
    </div>
  );
}

export function Profile({ playerId }: { playerId: string }) {
  const query = useQuery(() => casino.api.people.getPlayer({ playerId }));
  return <Loaded query={query}>{(found) => <Page found={found} />}</Loaded>;
}
