import type { HouseGameName } from "@croupier/sdk";
import type { Settings } from "@croupier/sdk/tables";

import { casino } from "../casino";
import { go, roomPath } from "../route";
import { Amount, TopUpDialog } from "../table/amount";
import { t } from "../text";
import { Dialog } from "../ui/dialog";
import { chipsAt, type LiveHouse, minBet } from "./games";
import { Edge, limitsOf } from "./rules";

/** The table's buy-ins, and 100 smallest bets or the nearest that it allows. */
export function rangeOf(settings: Settings) {
  const [min, max] = [Number(settings.minBuyIn), Number(settings.maxBuyIn)];
  return { min, max, usual: Math.min(max, Math.max(min, 100 * Number(minBet(settings)))) };
}

/** Takes a seat, and shows its table. */
export function BuyIn(props: {
  game: HouseGameName;
  settings: Settings;
  where: { tableId: string; inviteCode?: string; seat?: number };
  onClose: () => void;
}) {
  const { game, settings, where, onClose } = props;
  const buy = async (buyIn: bigint) => {
    await casino.api.house.joinTable({ ...where, buyIn });
    go(roomPath(game, { id: where.tableId, inviteCode: where.inviteCode ?? "" }));
    onClose();
  };
  return (
    <Dialog title={t.poker.buyIn} onClose={onClose}>
      <p className="muted">
        <bdi>{settings.name}</bdi> · {limitsOf(settings)}
      </p>
      <Edge settings={settings} />
      <Amount {...rangeOf(settings)} action={t.poker.sitWith} buy={buy} />
    </Dialog>
  );
}

export function AddChips(props: { table: LiveHouse; settings: Settings; onClose: () => void }) {
  const { table, settings, onClose } = props;
  return <TopUpDialog {...{ table, onClose }} range={rangeOf(settings)} held={chipsAt(table)} />;
}
