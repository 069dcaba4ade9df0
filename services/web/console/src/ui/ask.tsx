// The dialog that every change goes through. It lives apart from the screen that opened it, so a
// list that refreshes cannot take away a half-written reason, or a secret that is shown only once.

import { field } from "@client/format";
import { useStore } from "@client/hooks";
import { route } from "@client/route";
import { signal } from "@client/stores";
import { useAction } from "@client/ui/action";
import { Button } from "@client/ui/button";
import { Dialog } from "@client/ui/dialog";
import { Field, Form } from "@client/ui/parts";
import { toast } from "@client/ui/toasts";
import { type ReactNode, useEffect, useRef } from "react";

import { changes, useRequestId } from "../hooks";
import { ownKey } from "../session";

/** What a request carries for the admin log and for a safe retry. */
export interface Note {
  reason: string;
  requestId: string;
}

/** Something that the server gives only once, such as a key. */
export interface Secret {
  title: string;
  text: string;
  secret: string;
}

export interface Question {
  title: string;
  /** What will happen. */
  text: string;
  /** The text of the button that goes ahead. */
  action: string;
  /** Whether it cannot be undone. The dialog then says so, and needs a reason. */
  final?: boolean;
  /** For a change that can be undone. It is optional by default. */
  reason?: "required" | "none";
  fields?: ReactNode;
  /** Makes the change, and gives what to tell the person. */
  run: (note: Note, form: FormData) => Promise<string | Secret>;
}

const showing = signal<Question | Secret | undefined>(undefined);
const close = () => showing.set(undefined);

// A question belongs to its screen. A secret stays until it is closed, or its reader signs out.
route.subscribe(() => "run" in (showing.get() ?? {}) && close());
ownKey.subscribe(close);

export function ask(question: Question): void {
  showing.set(question);
}

function Asking({ question }: { question: Question }) {
  const { final = false, reason = final ? "required" : "optional" } = question;
  const requestId = useRequestId();
  const [busy, run] = useAction();
  const fields = useRef<HTMLDivElement>(null);
  // The dialog has opened by now, with the focus on its close button.
  useEffect(() => fields.current?.querySelector<HTMLElement>("input, select")?.focus(), []);
  const send = async (form: FormData) => {
    const typed = field(form, "reason").trim();
    if (reason === "required" && !typed) throw new Error("Give a reason.");
    const outcome = await question.run({ reason: typed, requestId }, form);
    changes.set(changes.get() + 1);
    if (typeof outcome === "string") {
      if (showing.get() === question) close();
      toast(outcome);
    } else {
      showing.set(outcome);
    }
  };
  return (
    <Dialog title={question.title} onClose={close}>
      <Form onSubmit={(form) => run(() => send(form))}>
        <p>
          {question.text} {final && <strong className="loss">This cannot be undone.</strong>}
        </p>
        <div ref={fields} className="stack">
          {question.fields}
          {reason !== "none" && (
            <Field
              label={reason === "required" ? "Reason" : "Reason (optional)"}
              name="reason"
              required={reason === "required"}
              maxLength={200}
              autoComplete="off"
            />
          )}
        </div>
        <div className="row wrap choices">
          <button type="button" onClick={close}>
            Go back
          </button>
          <Button className={final ? "danger" : "primary"} disabled={busy}>
            {question.action}
          </Button>
        </div>
      </Form>
    </Dialog>
  );
}

function Revealing({ title, text, secret }: Secret) {
  // Pages on plain HTTP have no clipboard, except on loopback.
  const copy = async () => navigator.clipboard.writeText(secret);
  const onCopy = () =>
    copy().then(
      () => toast("Copied."),
      () => toast("This page cannot copy. Select the text instead.", "error"),
    );
  return (
    <Dialog title={title} onClose={close}>
      <p>{text} It is shown only this once.</p>
      <code className="secret">{secret}</code>
      <div className="row wrap choices">
        <button onClick={() => void onCopy()}>Copy</button>
        <Button className="primary" onClick={close}>
          Done
        </Button>
      </div>
    </Dialog>
  );
}

export function Questions() {
  const shown = useStore(showing);
  if (!shown) return null;
  return "run" in shown ? <Asking question={shown} /> : <Revealing {...shown} />;
}
