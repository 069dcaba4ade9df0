import { chips, isolated, when } from "@client/format";
import { go } from "@client/route";
import { t } from "@client/text";
import { useAction } from "@client/ui/action";
import { Checkbox, Field, Form, Segments } from "@client/ui/parts";
import { toMs } from "@croupier/sdk";
import { BotLevel } from "@croupier/sdk/tables";
import { type ComponentProps, useState } from "react";

import { api } from "../api";
import { CHIPS_BOX } from "../forms";
import { useRequestId } from "../hooks";
import { ask } from "../ui/ask";
import { Choice } from "../ui/choice";
import { pathOf } from "../ui/links";
import { Facts, Panel, Screen } from "../ui/screen";
import { lengthOf, priceOf } from "./parts";
import { requestOf } from "./request";
import { Rows } from "./rows";

const KINDS = [
  ["sit-and-go", "When it is full"],
  ["scheduled", "At a set time"],
] as const;

const BOT_LEVELS = (
  [BotLevel.BEGINNER, BotLevel.REGULAR, BotLevel.EXPERT, BotLevel.MASTER] as const
).map((level) => [level, t.poker.levels[level]] as const);

type Box = ComponentProps<typeof Field>;
const Chips = (box: Box) => <Field {...CHIPS_BOX} {...box} />;
const Count = (box: Box) => <Field type="number" min={0} max={100_000} {...box} />;
const Length = (box: Box) => <Count step="any" {...box} />;

function Start({ kind, onKind }: { kind: string; onKind: (kind: string) => void }) {
  const [repeats, setRepeats] = useState(false);
  const isScheduled = kind === "scheduled";
  const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
  return (
    <Panel
      title="Name and start"
      aside={<Segments label="It starts" options={KINDS} value={kind} onChange={onKind} />}
    >
      <div className="boxes wide">
        <Field
          label="Name"
          name="name"
          maxLength={40}
          autoComplete="off"
          placeholder={isScheduled ? "Tournament" : "Sit-and-go"}
        />
        {isScheduled && (
          <Field label={`Start time (${zone})`} name="startTime" type="datetime-local" required />
        )}
      </div>
      <Checkbox
        label="Repeat as a series: another opens when this one starts"
        name="repeat"
        onChange={({ target }) => setRepeats(target.checked)}
      />
      {repeats && isScheduled && (
        <div className="boxes">
          <Length label="Hours between starts" name="repeatInterval" defaultValue={24} required />
        </div>
      )}
      <Checkbox
        label="Invite only, which a series cannot be"
        name="inviteOnly"
        disabled={repeats}
      />
    </Panel>
  );
}

function Entries({ isScheduled }: { isScheduled: boolean }) {
  const [hasBots, setHasBots] = useState(false);
  return (
    <Panel title="Entries">
      <div className="boxes">
        <Count label="Seats at a table" name="seatCount" min={2} max={9} placeholder="9" />
        {isScheduled && <Count label="Fewest entries" name="minEntries" min={2} placeholder="2" />}
        <Count
          label={isScheduled ? "Most entries" : "Entries to start"}
          name="maxEntries"
          min={2}
          placeholder={isScheduled ? "1000" : "One table"}
        />
        {isScheduled && (
          <Count label="Levels of late entry" name="lateEntryLevels" placeholder="0" />
        )}
        {isScheduled && (
          <Count label="Re-entries for each player" name="reentries" placeholder="0" />
        )}
      </div>
      <Checkbox
        label="Make up the field with bots"
        name="fillWithBots"
        onChange={({ target }) => setHasBots(target.checked)}
      />
      {hasBots && (
        <div className="boxes">
          <Choice
            label="Level of the bots"
            name="botLevel"
            options={BOT_LEVELS}
            initial={BotLevel.REGULAR}
          />
          {!isScheduled && <Count label="Their wait, in seconds" name="botWait" placeholder="0" />}
        </div>
      )}
    </Panel>
  );
}

function Prizes() {
  return (
    <Panel title="Price and prizes">
      <div className="boxes">
        <Chips label="Buy-in" name="buyIn" placeholder="0" />
        <Chips label="Fee for the house" name="fee" placeholder="0" />
        <Chips label="Guaranteed pool" name="guarantee" placeholder="0" />
      </div>
      <p className="muted small">
        With no tier, the standard shares apply, which pay about 13% of a large field. List your own
        from the smallest field to the largest.
      </p>
      <Rows noun="tier">
        {(row) => (
          <>
            <Count
              label="From this many entries"
              name={`${row}.fromEntries`}
              min={2}
              placeholder="2"
            />
            <Field
              label="Percent for each place"
              name={`${row}.shares`}
              placeholder="50, 30, 20"
              required
            />
          </>
        )}
      </Rows>
    </Panel>
  );
}

function Blinds() {
  return (
    <Panel title="Stacks and blinds">
      <div className="boxes">
        <Chips label="Starting stack" name="startingStack" min={1} placeholder="10000" />
        <Length label="Minutes in a level" name="levelDuration" placeholder="5" />
      </div>
      <Checkbox label="Everyone pays the ante, not only the big blind" name="everyoneAntes" />
      <p className="muted small">
        With no level, the standard ones apply, from 50/100. After your last one the blinds double.
      </p>
      <Rows noun="level">
        {(row) => (
          <>
            <Chips label="Small blind" name={`${row}.smallBlind`} placeholder="Half" />
            <Chips label="Big blind" name={`${row}.bigBlind`} required />
            <Chips label="Ante" name={`${row}.ante`} placeholder="0" />
            <Length label="Minutes" name={`${row}.duration`} placeholder="As above" />
            <Length label="Minutes of break" name={`${row}.breakDuration`} placeholder="0" />
          </>
        )}
      </Rows>
    </Panel>
  );
}

function create(request: ReturnType<typeof requestOf>, requestId: string): void {
  const { settings, repeat, repeatInterval } = request;
  const { name, startTime, guarantee, inviteOnly } = settings;
  const pace = repeatInterval ? `Every ${lengthOf(toMs(repeatInterval))}` : "As each one starts";
  ask({
    title: `Create ${name ? isolated(name) : "this tournament"}?`,
    text: `${inviteOnly ? "Players with its code" : "Anyone"} can enter at once. Its rules cannot be changed afterwards.`,
    action: "Create",
    reason: "none",
    fields: (
      <Facts
        facts={[
          [
            "Start",
            startTime ? when(new Date(Number(startTime.seconds) * 1000)) : "When it is full",
          ],
          ["Repeats", repeat && pace],
          ["Buy-in and fee", priceOf(settings)],
          ["Guarantee", guarantee > 0 && chips(guarantee)],
        ]}
      />
    ),
    run: async () => {
      const { view } = await api.tournaments.scheduleTournament({ ...request, requestId });
      const { tournamentId = "", inviteCode } = view?.tournament ?? {};
      go(pathOf("tournaments", tournamentId));
      if (!inviteCode) return "The tournament is open for entries.";
      return { title: "Invite code", text: "Players need this to enter.", secret: inviteCode };
    },
  });
}

export function NewTournament() {
  const [kind, setKind] = useState("sit-and-go");
  const requestId = useRequestId();
  const [, run] = useAction();
  // As an action, a mistake that `requestOf` finds is shown in the form.
  const review = (form: FormData) =>
    run(() =>
      Promise.resolve(form)
        .then(requestOf)
        .then((request) => create(request, requestId)),
    );
  return (
    <Screen
      title="New tournament"
      detail="An empty box takes the value that it shows."
      back="tournaments"
    >
      <Form onSubmit={review}>
        <Start kind={kind} onKind={setKind} />
        <Entries isScheduled={kind === "scheduled"} />
        <Prizes />
        <Blinds />
        <Panel title="Pace, in seconds">
          <div className="boxes">
            <Length label="Each turn" name="turnTimeout" placeholder="30" />
            <Length label="Time bank" name="timeBank" placeholder="30" />
            <Length label="Between hands" name="handPause" placeholder="3" />
            <Length label="Between all-in cards" name="runOutPause" placeholder="1" />
            <Length label="A bot’s turn" name="botDelay" placeholder="0.8" />
          </div>
        </Panel>
        <div>
          <button className="primary">Review and create</button>
        </div>
      </Form>
    </Screen>
  );
}
