// What the player must know on every screen: where they sit, whose turn it is, and what they missed.

import { useEffect, useRef } from "react";

import { classes } from "../format";
import { useStore } from "../hooks";
import { isShowing, route } from "../route";
import { signal } from "../stores";
import { t } from "../text";
import { theme } from "../theme";
import { IconButton } from "./icon";

/** A table or a match that the player has a part in. */
export interface Sitting {
  path: string;
  name: string;
  detail: string;
  /** Whether it waits for the player, which the tab's title then says too. */
  urgent?: boolean;
}

const byGame = new Map<string, Sitting[]>();
const sittings = signal<Sitting[]>([]);

/** Replaces the sittings of one kind of game. */
export function setSittings(game: string, list: Sitting[]): void {
  if (JSON.stringify(byGame.get(game)) === JSON.stringify(list)) return;
  sittings.set([...byGame.set(game, list).values()].flat());
}

const news = signal<{ about: string; text: string }[]>([]);

/** Says what happened while the player may have been away, until it is dismissed or replaced. */
export function tell(about: string, text?: string): void {
  const others = news.get().filter((each) => each.about !== about);
  news.set(text ? [...others, { about, text }] : others);
}

function Tab({ path, name, detail, urgent, onClick }: Sitting & { onClick?: () => void }) {
  return (
    <a
      className={classes("tab", urgent && "urgent")}
      href={`#/${path}`}
      aria-current={isShowing(path) && "page"}
      onClick={onClick}
    >
      <bdi>{name}</bdi>
      <small>{detail}</small>
    </a>
  );
}

/** A dialog dims the tabs, so it repeats the first that is urgent. */
export function UrgentTab({ onFollow }: { onFollow: () => void }) {
  const urgent = useStore(sittings).find((each) => each.urgent);
  return urgent && <Tab {...urgent} onClick={onFollow} />;
}

export function Notices() {
  useStore(route);
  const all = useStore(sittings);
  const tabs = useRef<HTMLElement>(null);
  const elsewhere = all.find(({ urgent, path }) => urgent && !isShowing(path));
  const alert = (elsewhere ?? all.find(({ urgent }) => urgent))?.detail;
  useEffect(() => {
    document.title = alert ? `${alert} · ${theme.name}` : theme.name;
    return () => void (document.title = theme.name);
  }, [alert]);
  useEffect(() => {
    const tab = tabs.current?.querySelector<HTMLElement>(".urgent:not([aria-current=page])");
    if (tab) tabs.current?.scrollTo({ left: tab.offsetLeft - tab.offsetHeight });
  }, [elsewhere?.path]);
  // The news is for one player only.
  useEffect(() => () => news.set([]), []);
  return (
    <>
      {all.some(({ path }) => !isShowing(path)) && (
        <nav ref={tabs} className="tabs" aria-label={t.common.myGames}>
          {all.map((sitting) => (
            <Tab key={sitting.path} {...sitting} />
          ))}
        </nav>
      )}
      <div aria-live="polite">
        <p className="unseen">{elsewhere && `${elsewhere.detail} · ${elsewhere.name}`}</p>
        {useStore(news).map(({ about, text }) => (
          <div key={about} className="row news">
            <p className="grow">{text}</p>
            <IconButton icon="close" label={t.common.dismiss} onClick={() => tell(about)} />
          </div>
        ))}
      </div>
    </>
  );
}
