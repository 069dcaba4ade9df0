// The pieces that every screen is made of.

import type { Check } from "@croupier/sdk";
import { type ReactNode, useEffect, useId, useRef } from "react";

import { field } from "../format";
import type { Query } from "../hooks";
import { Icon, IconButton } from "./icon";
import { explain, toast } from "./toasts";

/** A screen's heading, with the way back. It takes the focus, so that the screen is announced. */
export function Title(props: {
  text: string;
  detail?: string;
  back?: string;
  children?: ReactNode;
}) {
  const heading = useRef<HTMLHeadingElement>(null);
  useEffect(() => heading.current?.focus({ preventScroll: true }), []);
  return (
    <div className="title">
      <a className="round" href={`#/${props.back ?? ""}`} aria-label="Back">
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
      Loading…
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
      <button onClick={query.reload}>Try again</button>
    </div>
  );
}

export function Dialog(props: { title: string; onClose: () => void; children: ReactNode }) {
  const dialog = useRef<HTMLDialogElement>(null);
  const id = useId();
  useEffect(() => dialog.current?.showModal(), []);
  return (
    <dialog ref={dialog} aria-labelledby={id} onClose={props.onClose}>
      <div className="row">
        <h2 id={id} className="grow">
          {props.title}
        </h2>
        <IconButton icon="close" label="Close" onClick={() => dialog.current?.close()} />
      </div>
      {props.children}
    </dialog>
  );
}

export function Form(props: {
  onSubmit: (form: FormData, element: HTMLFormElement) => void;
  className?: string;
  children: ReactNode;
}) {
  return (
    <form
      className={props.className ?? "stack"}
      onSubmit={(event) => {
        event.preventDefault();
        props.onSubmit(new FormData(event.currentTarget), event.currentTarget);
      }}
    >
      {props.children}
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

export function CheckMark({ check, of }: { check: Check; of: "Deal" | "Spin" }) {
  return (
    <span className={`check ${check.status}`} title={check.message}>
      <Icon name={check.status === "verified" ? "verified" : "shield"} />
      {of} {check.status === "failed" ? "FAILED its check" : check.status}
    </span>
  );
}

export function Invite({ code, path }: { code: string; path: string }) {
  const link = new URL(`#/${path}`, location.href).href;
  // Pages on plain HTTP have no clipboard.
  const copy = async () => navigator.clipboard.writeText(link);
  const onClick = () =>
    copy().then(
      () => toast("The link is copied."),
      () => toast("This page cannot copy. Give your friends the code instead."),
    );
  return (
    <div className="row invite">
      <span className="grow">
        Invite code <code>{code}</code>
      </span>
      <button onClick={() => void onClick()}>Copy link</button>
    </div>
  );
}

export function JoinByCode({ busy, onJoin }: { busy: boolean; onJoin: (code: string) => void }) {
  return (
    <Form className="row code" onSubmit={(form) => onJoin(field(form, "code").trim())}>
      <input
        className="grow"
        name="code"
        aria-label="Invite code"
        placeholder="Invite code or link"
        required
        autoComplete="off"
      />
      <button disabled={busy}>Join</button>
    </Form>
  );
}
