import { Emote } from "@croupier/sdk/tables";
import { useEffect, useState } from "react";

import { serverInfo } from "../casino";
import { useStore } from "../hooks";
import { t } from "../text";
import { wordFor } from "../text/language";
import { useAction } from "../ui/action";
import { Button } from "../ui/button";
import { type AnyTable, onEvent } from "./any";

const SHOWN_MS = 4000;
const EMOTES = Object.values(Emote).filter((each) => typeof each === "number");

/** Emotes count as chat, so this covers both. */
export function useChatEnabled(): boolean {
  return useStore(serverInfo)?.chatEnabled ?? false;
}

export function Emotes(props: { table: AnyTable; targetSeat?: number; onSent: () => void }) {
  const { table, targetSeat, onSent } = props;
  const [busy, run] = useAction();
  const send = (emote: Emote) => run(() => table.emote(emote, { targetSeat }).then(onSent));
  if (!useChatEnabled() || !table.seat) return null;
  return (
    <div className="row wrap choices" role="group" aria-label={t.play.emote}>
      {EMOTES.filter((emote) => wordFor(t.play.emotes, emote)).map((emote) => (
        <Button key={emote} disabled={busy} onClick={() => send(emote)}>
          {wordFor(t.play.emotes, emote)}
        </Button>
      ))}
    </div>
  );
}

export interface Bubble {
  seat: number;
  text: string;
}

/** The emotes of the last few seconds. */
export function useBubbles(table: AnyTable): Bubble[] {
  const [bubbles, setBubbles] = useState<Bubble[]>([]);
  useEffect(
    () =>
      onEvent(table, ({ kind }, { live }) => {
        if (kind.case !== "emoteSent" || !live) return;
        const text = wordFor(t.play.emotes, kind.value.emote);
        if (!text) return;
        const bubble = { seat: kind.value.seat, text };
        setBubbles((all) => [...all, bubble]);
        setTimeout(() => setBubbles((all) => all.filter((each) => each !== bubble)), SHOWN_MS);
      }),
    [table],
  );
  return bubbles;
}
