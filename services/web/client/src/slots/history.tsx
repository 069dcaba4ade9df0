import { type Check, toDate } from "@croupier/sdk";
import { type Machine, type Spin, SpinState } from "@croupier/sdk/slots";
import { useState } from "react";

import { casino } from "../casino";
import { signed, tone, when } from "../format";
import { useStore } from "../hooks";
import { t } from "../text";
import { useAction } from "../ui/action";
import { Button } from "../ui/button";
import { Confirm } from "../ui/dialog";
import { suspense } from "../ui/header";
import { IconButton } from "../ui/icon";
import { CheckMark } from "../ui/parts";
import { downloadProof } from "./seed";
import { Symbols } from "./symbol-row";

const words = t.slots;
const PAGE_SIZE = 5;
const BATCH_SIZE = 50;

/**
 * A page of the spins that were played. The server lists refused ones too, so a page's `place` is
 * its first spin, with the server's token for the batch that holds it.
 */
export async function playedSpins(place: string): Promise<{ spins: Spin[]; next: string }> {
  const [firstId = "", firstToken = ""] = place.split(" ");
  const spins: Spin[] = [];
  let [pageToken, reached] = [firstToken, !firstId];
  do {
    const batch = await casino.api.slots.listSpins({ pageSize: BATCH_SIZE, pageToken });
    for (const spin of batch.spins) {
      reached ||= spin.spinId === firstId;
      if (!reached || spin.state === SpinState.REFUSED) continue;
      if (spins.length === PAGE_SIZE) return { spins, next: `${spin.spinId} ${pageToken}` };
      spins.push(spin);
    }
    pageToken = batch.nextPageToken;
  } while (pageToken);
  return { spins, next: "" };
}

export function SpinRow(props: {
  spin: Spin;
  machine?: Machine;
  reveal: (commitment: Uint8Array) => Promise<unknown>;
}) {
  const { spin, machine, reveal } = props;
  const [check, setCheck] = useState<Check>();
  const [asking, setAsking] = useState(false);
  const [busy, run] = useAction();
  const turning = useStore(suspense);
  if (!spin.result) return <li className="row muted">{words.pending}</li>;
  const { reels, net } = spin.result;
  const secret = spin.serverSeed.length === 0;
  const verify = () => casino.slots.verify(spin).then(setCheck);
  return (
    <li className="row wrap">
      <Symbols ids={reels.map((reel) => reel.symbolId)} machine={machine} />
      <span className="result">
        <b className={tone(net)}>{signed(net)}</b>
        <small className="muted">{when(toDate(spin.createTime))}</small>
      </span>
      <span className="row wrap" aria-live="polite">
        {check ? (
          <CheckMark check={check} of="Spin" />
        ) : (
          <Button
            disabled={busy || turning}
            onClick={() => (secret ? setAsking(true) : run(verify))}
          >
            {words.verify}
          </Button>
        )}
        {!secret && (
          <IconButton
            icon="download"
            label={words.proof}
            onClick={() => run(() => downloadProof(spin.commitment))}
          />
        )}
      </span>
      {check?.reason && <p className="why muted small">{t.common.checkReasons[check.reason]}</p>}
      {asking && (
        <Confirm
          title={words.askChange}
          action={words.changeAndVerify}
          onConfirm={() => reveal(spin.commitment).then(verify)}
          onClose={() => setAsking(false)}
        >
          <p>
            {words.whyChange} {words.aboutChange}
          </p>
        </Confirm>
      )}
    </li>
  );
}
