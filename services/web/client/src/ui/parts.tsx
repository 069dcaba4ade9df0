// The pieces that every screen is made of.

import type { Check } from "@croupier/sdk";
import { type ReactNode, useEffect, useRef } from "react";

import { field } from "../format";
import type { Query } from "../hooks";
import { previousPath } from "../route";
import { t } from "../text";
import { useRefusal } from "./action";
import { explain } from "./explain";
import { Icon } from "./icon";
import { toast } from "./toasts";

/** A screen's heading, with the way back. It takes the focus, so that the screen is announced. */
export function Title(props: {
  text: string;
  detail?: string;
  back?: string;
  children?: ReactNode;
}) {
  const heading = useRef<HTMLHeadingElement>(null);
  useEffect(() => heading.current?.focus({ preventScroll: true }), []);
  const back = props.back ?? "";
  const retrace = (event: React.MouseEvent) => {
    if (previousPath() !== back) return;
    event.preventDefault();
    history.back();
  };
  return (
    <div className="title">
      <a className="round" href={`#/${back}`} aria-label={t.common.back} onClick={retrace}>
        <Icon name="back" />
      </a>
      <div className="grow">
        <h1 ref={heading} tabIndex={-1}>
          {props.text}
        </h1>
        {props.detail && <p className="muted small">{props.detail}</p>}
      </div>
      {props.children}
    </div>
  );
}

export function Loading() {
  return (
    <p className="state" role="status">
      <span className="spinner" />
      {t.common.loading}
    </p>
  );
}

export function Empty({ children }: { children: ReactNode }) {
  return <div className="state">{children}</div>;
}

/** Shows a query's data, or that it is loading, or why it failed. */
export function Loaded<T>({
  query,
  children,
}: {
  query: Query<T>;
  children: (data: T) => ReactNode;
}) {
  if (!query.error) return query.data === undefined ? <Loading /> : children(query.data);
  return (
    <div className="state" role="alert">
      <p>{explain(query.error)}</p>
      <button onClick={query.reload}>{t.common.tryAgain}</button>
    </div>
  );
}

export function Form(props: {
  onSubmit: (form: FormData, element: HTMLFormElement) => void;
  className?: string;
  children: ReactNode;
}) {
  const { handlers, refusal } = useRefusal();
  return (
    <form
      {...handlers}
      className={props.className ?? "stack"}
      onSubmit={(event) => {
        event.preventDefault();
        props.onSubmit(new FormData(event.currentTarget), event.currentTarget);
      }}
    >
      {props.children}
      {refusal}
    </form>
  );
}

export function Field({ label, ...input }: { label: string } & React.ComponentProps<"input">) {
  return (
    <label className="field">
      {label}
      <input {...input} />
    </label>
  );
}

/** One choice among many, or among long ones. */
export function Select<T extends string | number>(props: {
  label: string;
  options: readonly (readonly [T, string])[];
  value: T;
  onChange: (value: T) => void;
}) {
  const { options } = props;
  return (
    <label className="field">
      {props.label}
      <select
        value={props.value}
        onChange={({ target }) => props.onChange(options[target.selectedIndex]?.[0] ?? props.value)}
      >
        {options.map(([value, text]) => (
          <option key={value} value={value}>
            {text}
          </option>
        ))}
      </select>
    </label>
  );
}

export function Checkbox({ label, ...input }: { label: string } & React.ComponentProps<"input">) {
  return (
    <label className="row">
      <input type="checkbox" {...input} /> {label}
    </label>
  );
}

/** One choice among a few. */
export function Segments<T extends string | number>(props: {
  label: string;
  options: readonly (readonly [T, string])[];
  value: T;
  onChange: (value: T) => void;
}) {
  return (
    <div className="segments" role="group" aria-label={props.label}>
      {props.options.map(([value, text]) => (
        <button
          key={value}
          type="button"
          aria-pressed={value === props.value}
          onClick={() => props.onChange(value)}
        >
          {text}
        </button>
      ))}
    </div>
  );
}

export function Stat(props: { label: string; value: string; tone?: string }) {
  return (
    <div className="stat">
      <dt>{props.label}</dt>
      <dd className={props.tone}>{props.value}</dd>
    </div>
  );
}

export function CheckMark({ check, of }: { check: Check; of: "Deal" | "Spin" | "Round" }) {
  return (
    <span className={`check ${check.status}`}>
      <Icon name={check.status === "verified" ? "verified" : "shield"} />
      {t.common.checked(of, check.status)}
    </span>
  );
}

export function Invite({ code, path }: { code: string; path: string }) {
  const link = new URL(`#/${path}`, location.href).href;
  // Pages on plain HTTP have no clipboard.
  const copy = async () => navigator.clipboard.writeText(link);
  const onClick = () =>
    copy().then(
      () => toast(t.common.copied),
      () => toast(t.common.cannotCopy),
    );
  return (
    <div className="row invite">
      <span className="grow">
        {t.common.inviteCode} <code>{code}</code>
      </span>
      <button onClick={() => void onClick()}>{t.common.copyLink}</button>
    </div>
  );
}

export function JoinByCode({ busy, onJoin }: { busy: boolean; onJoin: (code: string) => void }) {
  return (
    <Form className="row code" onSubmit={(form) => onJoin(field(form, "code").trim())}>
      <input
        className="grow"
        name="code"
        aria-label={t.common.inviteCode}
        placeholder={t.common.codeOrLink}
        required
        autoComplete="off"
      />
      <button disabled={busy}>{t.common.join}</button>
    </Form>
  );
}
