import type { LiveTable } from "@croupier/sdk";
import { type Settings, Structure, type TableSummary } from "@croupier/sdk/tables";
import { useState } from "react";

import { casino } from "../casino";
import { go, roomPath } from "../route";
import { Amount, TopUpDialog } from "../table/amount";
import { t } from "../text";
import { Dialog } from "../ui/dialog";
import { Select } from "../ui/parts";
import { Colluding, RakeTerms, type Stakes, stakes, usualStack } from "./stakes";

function rangeOf(terms: Stakes) {
  return { min: Number(terms.minBuyIn), max: Number(terms.maxBuyIn), usual: usualStack(terms) };
}

export function BuyIn(props: {
  settings: Settings;
  where: { tableId: string; inviteCode?: string; seat?: number };
  onSeated: (table: LiveTable) => void;
  onClose: () => void;
}) {
  const { settings, where } = props;
  return (
    <Dialog title={t.poker.buyIn} onClose={props.onClose}>
      <p className="muted">{stakes(settings)}</p>
      <RakeTerms rake={settings.rake} />
      <Colluding settings={settings} />
      <Amount
        {...rangeOf(settings)}
        action={t.poker.sitWith}
        buy={(buyIn) => casino.tables.join({ ...where, buyIn }).then(props.onSeated)}
      />
    </Dialog>
  );
}

/** The player's chips at the table. What they have bet in this round is theirs until they fold. */
export function chipsAt(table: LiveTable): bigint {
  const { seat } = table;
  const own = table.get()?.hand?.players.find(({ playerId }) => playerId === seat?.playerId);
  return seat ? seat.stack + seat.pendingChips + (own && !own.folded ? own.bet : 0n) : 0n;
}

export function TopUp(props: { table: LiveTable; settings: Settings; onClose: () => void }) {
  const { table, settings, onClose } = props;
  return <TopUpDialog {...{ table, onClose }} range={rangeOf(settings)} held={chipsAt(table)} />;
}

/** The table that QuickJoin opens when it finds none. */
const USUAL: Stakes = {
  structure: Structure.NO_LIMIT,
  smallBlind: 5n,
  bigBlind: 10n,
  ante: 0n,
  minBuyIn: 200n,
  maxBuyIn: 2000n,
};

/** Offers the stakes of the house's tables, lowest first, and finds a table that has them. */
export function PlayNow({ tables, onClose }: { tables: TableSummary[]; onClose: () => void }) {
  const [offers] = useState(() => {
    const honest = tables.filter(({ house, colludingBots }) => house && !colludingBots);
    const all: Stakes[] = honest.flatMap(({ settings }) => settings ?? []);
    return new Map((all.length > 0 ? all : [USUAL]).map((each) => [stakes(each), each]));
  });
  const names = [...offers.keys()];
  const [name, setName] = useState(names[0] ?? "");
  const terms = offers.get(name) ?? USUAL;
  const join = async (buyIn: bigint) => {
    const { structure, bigBlind } = terms;
    go(roomPath("table", await casino.tables.quickJoin({ structure, bigBlind, buyIn })));
  };
  return (
    <Dialog title={t.poker.buyIn} onClose={onClose}>
      <Select
        label={t.poker.stakes}
        options={names.map((each) => [each, each])}
        value={name}
        onChange={setName}
      />
      <RakeTerms rake={terms.rake} />
      <Amount key={name} {...rangeOf(terms)} action={t.poker.sitWith} buy={join} />
    </Dialog>
  );
}
