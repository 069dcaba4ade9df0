import { toHex } from "@croupier/sdk";
import type { Seed } from "@croupier/sdk/slots";
import { useState } from "react";

import { casino } from "../casino";
import { useStore } from "../hooks";
import { download } from "../screens/download";
import { t } from "../text";
import { useAction } from "../ui/action";
import { Button } from "../ui/button";
import { Confirm } from "../ui/dialog";
import { suspense } from "../ui/header";

const words = t.slots;

export async function downloadProof(commitment: Uint8Array): Promise<void> {
  const name = `spins-${toHex(commitment).slice(0, 8)}.json`;
  download(name, await casino.slots.exportProof(commitment));
}

function Hex({ label, bytes }: { label: string; bytes: Uint8Array }) {
  return (
    <div className="small">
      <dt className="muted">{label}</dt>
      <dd>
        <code>{toHex(bytes)}</code>
      </dd>
    </div>
  );
}

export function SeedPanel(props: {
  seed: Seed;
  /** The last seed that was revealed on this screen. */
  revealed?: Seed;
  reveal: (commitment: Uint8Array) => Promise<unknown>;
}) {
  const { seed, revealed, reveal } = props;
  const [asking, setAsking] = useState(false);
  const [busy, run] = useAction();
  return (
    <section className="panel stack" aria-label={words.seed}>
      <h2>{words.seed}</h2>
      <p className="muted small">{words.aboutSeed}</p>
      <dl>
        <Hex label={words.commitment} bytes={seed.commitment} />
      </dl>
      <div className="row wrap apart">
        <p className="small">{words.used(seed.spinCount)}</p>
        <Button disabled={useStore(suspense)} onClick={() => setAsking(true)}>
          {words.change}
        </Button>
      </div>
      {revealed && (
        <>
          <dl className="stack">
            <Hex label={words.revealed} bytes={revealed.serverSeed} />
            <Hex label={words.itsCommitment} bytes={revealed.commitment} />
          </dl>
          <Button disabled={busy} onClick={() => run(() => downloadProof(revealed.commitment))}>
            {words.proof}
          </Button>
        </>
      )}
      {asking && (
        <Confirm
          title={words.askChange}
          action={words.change}
          onConfirm={() => reveal(seed.commitment)}
          onClose={() => setAsking(false)}
        >
          <p>{words.aboutChange}</p>
        </Confirm>
      )}
    </section>
  );
}
