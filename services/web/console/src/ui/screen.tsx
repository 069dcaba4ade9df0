// What every screen is made of, beside the client's ui/parts.

import { when } from "@client/format";
import { Icon } from "@client/ui/icon";
import { toDate } from "@croupier/sdk";
import { type ReactNode, useEffect, useId, useRef } from "react";

import { theme } from "../stand-ins/theme";

export function useTitle(title: string): void {
  useEffect(() => {
    document.title = `${title} · ${theme.name}`;
  }, [title]);
}

/** A page with its heading, which takes the focus so that the screen is announced. */
export function Screen(props: {
  title: string;
  detail?: ReactNode;
  /** The path of the list that this screen belongs to. */
  back?: string;
  buttons?: ReactNode;
  children: ReactNode;
}) {
  const heading = useRef<HTMLHeadingElement>(null);
  useEffect(() => {
    scrollTo(0, 0);
    heading.current?.focus();
  }, []);
  useTitle(props.title);
  return (
    <div className="page screen">
      <div className="title">
        {props.back && (
          <a className="round" href={`#/${props.back}`} aria-label="Back">
            <Icon name="back" />
          </a>
        )}
        <div className="grow">
          <h1 ref={heading} tabIndex={-1}>
            <bdi>{props.title}</bdi>
          </h1>
          {props.detail && <p className="muted small">{props.detail}</p>}
        </div>
        {props.buttons && <div className="row wrap">{props.buttons}</div>}
      </div>
      {props.children}
    </div>
  );
}

export function Panel(props: { title: string; aside?: ReactNode; children: ReactNode }) {
  const id = useId();
  return (
    <section className="panel stack" aria-labelledby={id}>
      <div className="row wrap apart">
        <h2 id={id}>{props.title}</h2>
        {props.aside}
      </div>
      {props.children}
    </section>
  );
}

/** Links to the views of one screen, as pairs of a path and a name. */
export function Views(props: { label: string; views: [string, string][]; current: string }) {
  return (
    <nav className="views" aria-label={props.label}>
      {props.views.map(([path, name]) => (
        <a key={path} href={`#/${path}`} aria-current={path === props.current && "page"}>
          {name}
        </a>
      ))}
    </nav>
  );
}

export function Badge({
  tone = "",
  children,
}: {
  tone?: "" | "good" | "warn" | "bad";
  children: ReactNode;
}) {
  return <span className={`badge ${tone}`}>{children}</span>;
}

/** Names with their values. A pair whose value is empty is left out. */
export function Facts({ facts }: { facts: [string, ReactNode][] }) {
  return (
    <dl className="facts">
      {facts
        .filter(([, value]) => Boolean(value))
        .map(([name, value], index) => (
          <div key={index}>
            <dt>
              <bdi>{name}</bdi>
            </dt>
            <dd>
              <bdi>{value}</bdi>
            </dd>
          </div>
        ))}
    </dl>
  );
}

/** A moment in the browser's time zone, with the exact one in UTC as its tooltip. */
export function Time({ of }: { of: Parameters<typeof toDate>[0] }) {
  if (!of) return null;
  const date = toDate(of);
  return (
    <time dateTime={date.toISOString()} title={date.toISOString()}>
      {when(date)}
    </time>
  );
}
