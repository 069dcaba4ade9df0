import { AbuseKind } from "@croupier/sdk/accounts";

import { casino } from "../casino";
import { signal } from "../hooks";
import { Dialog } from "../ui/parts";
import { toast, useAction } from "../ui/toasts";

/** Those blocked since the page loaded. The server holds back their new lines; this hides the old. */
export const blocked = signal<string[]>([]);

/** What a player can do about a line of chat. */
export function Speaker(props: {
  playerId: string;
  name: string;
  text: string;
  onClose: () => void;
}) {
  const { playerId, name, text, onClose } = props;
  const { people } = casino.api;
  const [busy, run] = useAction();
  const block = async () => {
    await people.blockPlayer({ playerId });
    blocked.set([...blocked.get(), playerId]);
    toast("You will not see their chat. You can undo this in your account.");
    onClose();
  };
  const report = async () => {
    await people.reportPlayer({ playerId, kind: AbuseKind.CHAT, quote: text });
    toast("The operator has your report.");
    onClose();
  };
  return (
    <Dialog title={name} onClose={onClose}>
      <p className="muted">
        <bdi>{text}</bdi>
      </p>
      <button disabled={busy} onClick={() => run(block)}>
        Block their chat
      </button>
      <button disabled={busy} onClick={() => run(report)}>
        Report this message
      </button>
    </Dialog>
  );
}
