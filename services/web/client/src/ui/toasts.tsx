import { useEffect, useRef } from "react";

import { useStore } from "../hooks";
import { signal } from "../stores";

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

export function Toasts() {
  const shown = useStore(toasts);
  const layer = useRef<HTMLDivElement>(null);
  useEffect(() => {
    // Showing the popover anew puts it above any open dialog.
    if (!("showPopover" in HTMLElement.prototype)) return;
    if (document.querySelector("dialog[open]")) layer.current?.togglePopover(false);
    layer.current?.togglePopover(true);
  }, [shown]);
  return (
    <div ref={layer} className="toasts" popover="manual" aria-live="polite">
      {shown.map(({ text, kind }) => (
        <p key={text} className={`toast ${kind}`}>
          {text}
        </p>
      ))}
    </div>
  );
}
