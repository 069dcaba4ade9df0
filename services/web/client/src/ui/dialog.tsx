import { type ReactNode, useEffect, useId, useRef } from "react";

import { isTextBox } from "../hooks";
import { t } from "../text";
import { useAction, useRefusal } from "./action";
import { Button, uncovered } from "./button";
import { IconButton } from "./icon";
import { UrgentTab } from "./notices";

export function Dialog(props: { title: string; onClose: () => void; children: ReactNode }) {
  const dialog = useRef<HTMLDialogElement>(null);
  const heading = useRef<HTMLHeadingElement>(null);
  const id = useId();
  const { handlers, refusal } = useRefusal();
  useEffect(() => {
    const opener = document.activeElement;
    dialog.current?.showModal();
    return () => {
      uncovered.set(uncovered.get() + 1);
      if (opener instanceof HTMLElement) opener.focus({ preventScroll: true });
    };
  }, []);
  // In a box with text, Escape only leaves the box. A second one closes the dialog.
  const keepText = (event: React.KeyboardEvent) => {
    if (event.key !== "Escape" || !isTextBox(event.target) || !event.target.value) return;
    event.preventDefault();
    heading.current?.focus();
  };
  return (
    <dialog
      ref={dialog}
      aria-labelledby={id}
      onClose={(event) => event.target === event.currentTarget && props.onClose()}
      onKeyDown={keepText}
      {...handlers}
    >
      <div className="row">
        <h2 id={id} ref={heading} tabIndex={-1} className="grow">
          {props.title}
        </h2>
        <IconButton icon="close" label={t.common.close} onClick={() => dialog.current?.close()} />
      </div>
      {props.children}
      {refusal}
      <UrgentTab onFollow={() => dialog.current?.close()} />
    </dialog>
  );
}

/** Asks before `onConfirm`, and closes once that has worked. `children` say what will be lost. */
export function Confirm(props: {
  title: string;
  /** The text of the button that goes ahead, such as "Resign". */
  action: string;
  onConfirm: () => Promise<unknown>;
  onClose: () => void;
  children?: ReactNode;
}) {
  const [busy, run] = useAction();
  return (
    <Dialog title={props.title} onClose={props.onClose}>
      {props.children}
      <div className="row wrap choices">
        <Button type="button" onClick={props.onClose}>
          {t.common.cancel}
        </Button>
        <Button
          type="button"
          className="primary"
          disabled={busy}
          onClick={() => run(() => props.onConfirm().then(props.onClose))}
        >
          {props.action}
        </Button>
      </div>
    </Dialog>
  );
}
