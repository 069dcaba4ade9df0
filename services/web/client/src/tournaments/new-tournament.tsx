import { toDuration } from "@croupier/sdk";
import { BotLevel } from "@croupier/sdk/tables";
import { useState } from "react";

import { casino, serverInfo } from "../casino";
import { useAllowed } from "../features";
import { chips, field } from "../format";
import { useStore } from "../hooks";
import { useBotLevels } from "../poker/stakes";
import { go, roomPath } from "../route";
import { t } from "../text";
import { useAction } from "../ui/action";
import { Button } from "../ui/button";
import { Dialog } from "../ui/dialog";
import { Checkbox, Field, Form, Select } from "../ui/parts";

const words = t.tournaments;
const MINUTE_MS = 60_000;
const MINUTES_IN_A_YEAR = 365 * 24 * 60;

// The limits of CreateTournament.
const MAX_ENTRIES = 1000;
const MAX_BUY_IN = 1e12;
const BUY_IN_BIG_BLINDS = 100;
const WITH_BOTS = { maxTables: 6, maxBuyIn: 1000, maxHours: 3 };

type Start = keyof typeof words.starts;
const STARTS = Object.entries(words.starts) as [Start, string][];

/** The time in some minutes from now, as a `datetime-local` field writes it. */
function localTime(minutes: number): string {
  const time = new Date(casino.clock.now() + minutes * MINUTE_MS);
  const shifted = new Date(time.getTime() - time.getTimezoneOffset() * MINUTE_MS);
  return shifted.toISOString().slice(0, "2026-01-01T00:00".length);
}

function count(name: string, label: string, [min, max]: [number, number], usual: number) {
  return <Field type="number" required defaultValue={usual} {...{ name, label, min, max }} />;
}

export function NewTournament({ onClose }: { onClose: () => void }) {
  const [start, setStart] = useState<Start>("full");
  const [withBots, setWithBots] = useState(false);
  const [botLevel, setBotLevel] = useState<BotLevel>(BotLevel.REGULAR);
  const [seats, setSeats] = useState(9);
  const levels = useBotLevels();
  const botsAllowed = useAllowed()("player-table-bots");
  const [busy, run] = useAction();
  const isTimed = start === "timed";
  const maxBigBlind = Number(useStore(serverInfo)?.limits?.playerTables?.maxBigBlind ?? 0);
  const maxBuyIn = Math.min(
    maxBigBlind * BUY_IN_BIG_BLINDS || Infinity,
    withBots ? WITH_BOTS.maxBuyIn : MAX_BUY_IN,
  );
  const maxPlayers = withBots ? WITH_BOTS.maxTables * seats : MAX_ENTRIES;
  const create = async (form: FormData) => {
    const number = (name: string) => Number(field(form, name));
    const timing = isTimed
      ? {
          startTime: { seconds: BigInt(Date.parse(field(form, "startTime")) / 1000) },
          minEntries: number("players"),
          lateEntryLevels: number("lateLevels"),
          reentries: number("reentries"),
        }
      : { maxEntries: number("players"), botWait: toDuration(number("botWait") * MINUTE_MS) };
    const tournament = await casino.tournaments.create({
      ...timing,
      name: field(form, "name"),
      buyIn: BigInt(number("buyIn")),
      seatCount: seats,
      startingStack: BigInt(number("stack")),
      levelDuration: toDuration(number("minutes") * MINUTE_MS),
      fillWithBots: withBots,
      botLevel,
    });
    go(roomPath("tournament", tournament));
  };
  return (
    <Dialog title={words.host} onClose={onClose}>
      <Form onSubmit={(form) => run(() => create(form))}>
        <Field label={t.poker.name} name="name" maxLength={40} placeholder={t.poker.optional} />
        <div className="fields roomy">
          <Select label={words.start} options={STARTS} value={start} onChange={setStart} />
          {count("players", isTimed ? words.fewestPlayers : words.players, [2, maxPlayers], 6)}
        </div>
        {isTimed && (
          <>
            <Field
              label={words.startTime}
              name="startTime"
              type="datetime-local"
              required
              defaultValue={localTime(15)}
              min={localTime(0)}
              max={localTime(MINUTES_IN_A_YEAR)}
            />
            <div className="fields roomy">
              {count("lateLevels", words.lateLevels, [0, 56], 0)}
              {count("reentries", words.reentries, [0, 100], 0)}
            </div>
          </>
        )}
        <div className="fields roomy">
          {count("buyIn", words.buyIn, [0, maxBuyIn], 100)}
          <Field
            label={t.poker.seats}
            type="number"
            required
            min={2}
            max={9}
            defaultValue={seats}
            onChange={({ target }) => target.validity.valid && setSeats(target.valueAsNumber)}
          />
          {count("stack", words.startingStack, [100, 1e9], 5000)}
          {count("minutes", words.levelMinutes, [1, 60], 5)}
        </div>
        {botsAllowed && (
          <Checkbox
            label={words.fillWithBots}
            checked={withBots}
            onChange={({ target }) => setWithBots(target.checked)}
          />
        )}
        {withBots && (
          <div className="fields roomy">
            <Select
              label={t.poker.botLevel}
              options={levels}
              value={botLevel}
              onChange={setBotLevel}
            />
            {!isTimed && count("botWait", words.botMinutes, [0, 1440], 5)}
          </div>
        )}
        {withBots && (
          <p className="muted small">
            {words.limitsWithBots(maxPlayers, chips(maxBuyIn), WITH_BOTS.maxHours)}
          </p>
        )}
        <p className="muted small">{words.aboutHosting}</p>
        <Button className="primary" disabled={busy}>
          {words.create}
        </Button>
      </Form>
    </Dialog>
  );
}
