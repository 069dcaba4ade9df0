import { counted, field } from "@client/format";
import { Field, Loaded } from "@client/ui/parts";
import { toDate } from "@croupier/sdk";
import type { Maintenance as Notice } from "@croupier/sdk/tables";

import { api, ifServed } from "../api";
import { asTyped, timeIn } from "../forms";
import { useData } from "../hooks";
import { maintenanceText } from "../stand-ins/explain";
import { ask } from "../ui/ask";
import { Badge, Panel } from "../ui/screen";

function start(current?: Notice): void {
  ask({
    title: current ? "Change the notice?" : "Start maintenance?",
    text: "Hands in progress finish, no more are dealt, and nobody can sit down or buy chips.",
    action: current ? "Change notice" : "Start maintenance",
    reason: "none",
    fields: (
      <>
        <Field
          label="What players are told"
          name="message"
          defaultValue={current?.message}
          maxLength={200}
          autoComplete="off"
        />
        <Field
          label="When play should go on (optional)"
          name="endTime"
          type="datetime-local"
          defaultValue={current?.endTime && asTyped(toDate(current.endTime))}
        />
      </>
    ),
    run: async (_, form) => {
      const maintenance = {
        message: field(form, "message").trim(),
        endTime: timeIn(form, "endTime"),
      };
      await api.tables.setMaintenance({ maintenance });
      return "Maintenance is on.";
    },
  });
}

function end(): void {
  ask({
    title: "End maintenance?",
    text: "Every game goes on.",
    action: "End maintenance",
    reason: "none",
    run: async () => {
      await api.tables.setMaintenance({});
      return "Maintenance is over.";
    },
  });
}

async function read() {
  const { maintenance, busyTables } = await api.tables.getMaintenance({});
  // The switch must stay within reach while blackjack and roulette are down.
  const atHouse = await ifServed(
    api.house.getMaintenance({}, { signal: AbortSignal.timeout(2000) }),
  ).then(
    (house) => house?.busyTables ?? 0,
    () => undefined,
  );
  return { maintenance, busy: atHouse === undefined ? undefined : busyTables + atHouse };
}

function stillness(busy: number | undefined): string {
  if (busy === undefined)
    return "Blackjack and roulette did not say whether their tables are still.";
  return busy === 0
    ? "Every table is still."
    : `Waiting for ${counted(busy, "table", "tables")} to finish.`;
}

export function Maintenance() {
  const query = useData(read, { everyMs: 3000 });
  const badge = query.data?.maintenance ? <Badge tone="warn">On</Badge> : <Badge>Off</Badge>;
  return (
    <Panel title="Maintenance" aside={query.data && badge}>
      <Loaded query={query}>
        {({ maintenance, busy }) =>
          maintenance ? (
            <>
              <p className="banner">{maintenanceText(maintenance)}</p>
              <p role="status">{stillness(busy)}</p>
              <div className="row wrap">
                <button onClick={end}>End maintenance</button>
                <button onClick={() => start(maintenance)}>Change notice</button>
              </div>
            </>
          ) : (
            <>
              <p className="muted">Stops play in every game, with a notice to the players.</p>
              <div>
                <button onClick={() => start()}>Start maintenance</button>
              </div>
            </>
          )
        }
      </Loaded>
    </Panel>
  );
}
