import { CroupierError } from "@croupier/sdk";
import { useState } from "react";

import { sentence } from "../format";
import { signal, useStore } from "../hooks";

const SHOWN_MS = 6000;
const MAX_SHOWN = 3;

interface Toast {
  text: string;
  kind: "news" | "error";
}

const toasts = signal<Toast[]>([]);

export function toast(text: string, kind: Toast["kind"] = "news"): void {
  const added = { text, kind };
  toasts.set([...toasts.get().filter((old) => old.text !== text), added].slice(-MAX_SHOWN));
  setTimeout(() => toasts.set(toasts.get().filter((old) => old !== added)), SHOWN_MS);
}

export function explain(cause: unknown): string {
  const error = CroupierError.from(cause);
  return !error.reason && error.transient
    ? "The casino cannot be reached."
    : `${sentence(error.message).replace(/\.$/, "")}.`;
}

/** Runs calls that a button starts: `busy` while one is under way, and a toast if it fails. */
export function useAction(): [busy: boolean, run: (call: () => Promise<unknown>) => void] {
  const [running, setRunning] = useState(0);
  const run = (call: () => Promise<unknown>) => {
    setRunning((count) => count + 1);
    void (async () => call())()
      .catch((error: unknown) => toast(explain(error), "error"))
      .finally(() => setRunning((count) => count - 1));
  };
  return [running > 0, run];
}

export function Toasts() {
  return (
    <div className="toasts" aria-live="polite">
      {useStore(toasts).map(({ text, kind }) => (
        <p key={text} className={`toast ${kind}`}>
          {text}
        </p>
      ))}
    </div>
  );
}
