// Calls that the player starts, and where a refusal of one is shown.

import { hasReason } from "@croupier/sdk";
import { useEffect, useRef, useState } from "react";

import { refreshServerInfo } from "../casino";
import { explain } from "./explain";
import { toast } from "./toasts";

/** Shows a refusal, or with "" clears it. False if the place has left the screen. */
type Outlet = (text: string) => boolean;

/** The innermost form or dialog that holds the event being handled. */
let current: Outlet | undefined;

/**
 * For a form or a dialog. With `handlers` on its element, `refusal` shows the failure of any
 * `useAction` call that a click or a submission inside it has started.
 */
export function useRefusal() {
  const [text, setText] = useState("");
  const shown = useRef<HTMLParagraphElement>(null);
  useEffect(() => {
    if (text) shown.current?.scrollIntoView({ block: "nearest" });
  }, [text]);
  const claim = ({ currentTarget }: React.SyntheticEvent) => {
    const outlet: Outlet = (next) => {
      setText(next);
      return currentTarget.isConnected;
    };
    current = outlet;
    setTimeout(() => {
      if (current === outlet) current = undefined;
    });
  };
  return {
    handlers: { onClickCapture: claim, onSubmitCapture: claim },
    refusal: text && (
      <p ref={shown} className="refusal" role="alert">
        {text}
      </p>
    ),
  };
}

/**
 * Runs calls that a button starts, with `busy` set while one is under way. A failure is shown in
 * the button's form or dialog, or else as a toast.
 */
export function useAction(): [busy: boolean, run: (call: () => Promise<unknown>) => void] {
  const [running, setRunning] = useState(0);
  const run = (call: () => Promise<unknown>) => {
    const outlet = current;
    outlet?.("");
    setRunning((count) => count + 1);
    void (async () => call())()
      .catch(async (error: unknown) => {
        if (hasReason(error, "MAINTENANCE", "CHAT_DISABLED", "FEATURE_DISABLED"))
          await refreshServerInfo();
        const text = explain(error);
        if (!outlet?.(text)) toast(text, "error");
      })
      .finally(() => setRunning((count) => count - 1));
  };
  return [running > 0, run];
}
