import { type ReactNode, useEffect, useRef, useState } from "react";

import { casino } from "../casino";
import { classes } from "../format";
import { useStore } from "../hooks";
import { t } from "../text";
import { useAction } from "../ui/action";
import { Dialog } from "../ui/dialog";
import { IconButton } from "../ui/icon";
import { Form } from "../ui/parts";
import { blocked } from "../ui/person";
import type { AnyTable, Someone } from "./any";
import { Emotes, useChatEnabled } from "./emotes";
import { logOf } from "./log";

/** How near the end the reader must be for the log to follow new lines, in pixels. */
const FOLLOW_WITHIN = 160;

function Compose({ table }: { table: AnyTable }) {
  const [text, setText] = useState("");
  const [emoting, setEmoting] = useState(false);
  const box = useRef<HTMLInputElement>(null);
  const [, run] = useAction();
  const send = () => {
    // The next letters belong to the next line, and must not be taken for moves.
    box.current?.focus();
    if (!text.trim()) return;
    setText("");
    run(() =>
      table.chat(text).catch((error: unknown) => {
        setText((typed) => typed || text);
        throw error;
      }),
    );
  };
  const off = !table.seat;
  return (
    <>
      <Form className="row" onSubmit={send}>
        <input
          ref={box}
          className="grow"
          aria-label={t.play.message}
          maxLength={200}
          autoComplete="off"
          enterKeyHint="send"
          disabled={off}
          placeholder={off ? t.play.sitToChat : t.play.saySomething}
          value={text}
          onChange={(event) => setText(event.target.value)}
        />
        <IconButton icon="send" label={t.play.send} type="submit" disabled={off} />
        <IconButton
          icon="smile"
          label={t.play.emote}
          disabled={off}
          onClick={() => setEmoting(true)}
        />
      </Form>
      {emoting && (
        <Dialog title={t.play.emote} onClose={() => setEmoting(false)}>
          <Emotes table={table} onSent={() => setEmoting(false)} />
        </Dialog>
      )}
    </>
  );
}

/** The button that shows the chat on a small screen, and whether it is showing. */
export function useChatToggle(table: AnyTable): { open: boolean; button: ReactNode } {
  const enabled = useChatEnabled();
  const lastSaid = useStore(logOf(table)).findLast((line) => line.speaker !== undefined)?.id ?? 0;
  const [{ open, seen }, setChat] = useState({ open: false, seen: lastSaid });
  const unread = !open && lastSaid > seen;
  const button = (
    <IconButton
      icon={open ? "close" : enabled ? "chat" : "hands"}
      className={unread ? "chat-toggle unread" : "chat-toggle"}
      label={!enabled ? t.play.playOnly : unread ? t.play.chatUnread : t.play.chat}
      aria-expanded={open}
      data-typing={open ? "" : undefined}
      onClick={() => setChat({ open: !open, seen: lastSaid })}
    />
  );
  return { open, button };
}

export function Chat(props: {
  table: AnyTable;
  open: boolean;
  onPick: (who: Someone) => void;
  /** On a phone the chat lies over the felt, so it repeats what matters there. */
  glance?: ReactNode;
}) {
  const { table, open, onPick, glance } = props;
  const enabled = useChatEnabled();
  const hidden = useStore(blocked);
  const log = useStore(logOf(table));
  const lines = log.filter(({ speaker }) => !speaker || !hidden.includes(speaker.playerId));
  const list = useRef<HTMLDivElement>(null);
  const following = useRef(true);
  useEffect(() => {
    if (following.current) list.current?.scrollTo(0, list.current.scrollHeight);
  }, [log, open]);
  const label = enabled ? t.play.chatAndPlay : t.play.playOnly;
  return (
    <aside className={classes("chat", open && "open")} aria-label={label} data-typing>
      {open && glance && (
        <p className="row wrap glance" aria-hidden>
          {glance}
        </p>
      )}
      <div
        ref={list}
        className="log"
        role="log"
        aria-label={label}
        tabIndex={0}
        onScroll={({ currentTarget: log }) =>
          (following.current = log.scrollHeight - log.scrollTop - log.clientHeight < FOLLOW_WITHIN)
        }
      >
        {lines.length === 0 && <p>{t.play.logEmpty}</p>}
        {lines.map(({ id, text, speaker, heading }) => (
          <p key={id} className={classes(speaker !== undefined && "said", heading && "heading")}>
            {speaker === undefined ? (
              text
            ) : (
              <>
                <button
                  className="bare"
                  disabled={speaker.playerId === casino.session.player.get()?.playerId}
                  onClick={() => onPick({ ...speaker, quote: text })}
                >
                  <bdi>{speaker.name}</bdi>
                </button>{" "}
                <bdi>{text}</bdi>
              </>
            )}
          </p>
        ))}
      </div>
      {enabled && <Compose table={table} />}
    </aside>
  );
}
