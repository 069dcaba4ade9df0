import type { LiveTable } from "@croupier/sdk";
import { useEffect, useRef, useState } from "react";

import { casino } from "../casino";
import { classes, field } from "../format";
import { useStore } from "../hooks";
import { Form } from "../ui/parts";
import { useAction } from "../ui/toasts";
import { type Line, logOf } from "./my-tables";
import { blocked, Speaker } from "./speaker";

/** How near the end the reader must be for the log to follow new lines, in pixels. */
const FOLLOW_WITHIN = 160;

export function Chat({ table, open }: { table: LiveTable; open: boolean }) {
  const hidden = useStore(blocked);
  const log = useStore(logOf(table));
  const lines = log.filter(({ speaker }) => !speaker || !hidden.includes(speaker.playerId));
  const [picked, setPicked] = useState<Line>();
  const list = useRef<HTMLDivElement>(null);
  const following = useRef(true);
  const [busy, run] = useAction();
  useEffect(() => {
    if (following.current) list.current?.scrollTo(0, list.current.scrollHeight);
  }, [log, open]);
  return (
    <aside className={classes("chat", open && "open")} aria-label="Chat and play">
      <div
        ref={list}
        className="log"
        role="log"
        aria-label="Chat and play"
        tabIndex={0}
        onScroll={({ currentTarget: log }) =>
          (following.current = log.scrollHeight - log.scrollTop - log.clientHeight < FOLLOW_WITHIN)
        }
      >
        {lines.length === 0 && <p>The play and the chat appear here.</p>}
        {lines.map(({ id, text, speaker, heading }) => (
          <p key={id} className={classes(speaker !== undefined && "said", heading && "heading")}>
            {speaker === undefined ? (
              text
            ) : (
              <>
                <button
                  className="bare"
                  disabled={speaker.playerId === casino.session.player.get()?.playerId}
                  title="Block or report"
                  onClick={() => setPicked({ id, text, speaker })}
                >
                  <bdi>{speaker.name}</bdi>
                </button>{" "}
                <bdi>{text}</bdi>
              </>
            )}
          </p>
        ))}
      </div>
      <Form
        className="row"
        onSubmit={(form, element) =>
          run(() => table.chat(field(form, "text")).then(() => element.reset()))
        }
      >
        <input
          className="grow"
          name="text"
          aria-label="Message"
          required
          maxLength={200}
          autoComplete="off"
          disabled={!table.seat}
          placeholder={table.seat ? "Say something" : "Sit down to chat"}
        />
        <button disabled={busy || !table.seat}>Send</button>
      </Form>
      {picked?.speaker && (
        <Speaker {...picked.speaker} text={picked.text} onClose={() => setPicked(undefined)} />
      )}
    </aside>
  );
}
