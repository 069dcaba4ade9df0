import { toDate, toDuration } from "@croupier/sdk";
import { LimitPeriod, type LossLimit } from "@croupier/sdk/accounts";
import { useState } from "react";

import { casino } from "../casino";
import { chips, field, sentence, when } from "../format";
import { useQuery } from "../hooks";
import { Dialog, Field, Form, Loaded, Title } from "../ui/parts";
import { useAction } from "../ui/toasts";

const PERIODS = [
  [LimitPeriod.DAY, "Daily"],
  [LimitPeriod.WEEK, "Weekly"],
  [LimitPeriod.MONTH, "Monthly"],
] as const;
const BREAKS = [
  [1, "a day"],
  [7, "a week"],
  [30, "30 days"],
] as const;
const DAY_MS = 86_400_000;

function Usage({ limit: { amount, remaining, resetTime, pending } }: { limit: LossLimit }) {
  return (
    <>
      <progress aria-label="Used" max={Number(amount)} value={Number(amount - remaining)} />
      <p className="small">
        {chips(remaining)} of {chips(amount)} left, until {when(toDate(resetTime))}.{" "}
        {pending && (
          <strong>
            It {pending.amount === undefined ? "ends" : `becomes ${chips(pending.amount)}`} on{" "}
            {when(toDate(pending.effectiveTime))}.
          </strong>
        )}
      </p>
    </>
  );
}

export function Limits() {
  const api = casino.api.limits;
  const query = useQuery(() => api.getLimits({}));
  const [asked, setAsked] = useState<(typeof BREAKS)[number]>();
  const [busy, run] = useAction();
  const set = (period: LimitPeriod, amount?: string) =>
    run(() =>
      api
        .setLossLimit({ period, amount: amount ? BigInt(Number(amount)) : undefined })
        .then(query.reload),
    );
  const rest = (days: number) => {
    setAsked(undefined);
    run(() => api.takeBreak({ duration: toDuration(days * DAY_MS) }).then(query.reload));
  };
  return (
    <div className="page">
      <Title text="My limits" detail="Tightening is immediate. Loosening waits 24 hours." />
      <Loaded query={query}>
        {({ limits }) => (
          <>
            {PERIODS.map(([period, name]) => {
              const limit = limits?.lossLimits.find((each) => each.period === period);
              return (
                <section key={period} className="panel stack" aria-label={`${name} loss limit`}>
                  <h2>{name} loss limit</h2>
                  {limit && <Usage limit={limit} />}
                  <Form className="row end" onSubmit={(form) => set(period, field(form, "amount"))}>
                    <Field
                      label="The most I may lose"
                      name="amount"
                      type="number"
                      min={0}
                      max={1e12}
                      required
                      placeholder={limit ? String(limit.amount) : "No limit"}
                    />
                    <button disabled={busy}>Set</button>
                    {limit && (
                      <button type="button" disabled={busy} onClick={() => set(period)}>
                        Remove
                      </button>
                    )}
                  </Form>
                </section>
              );
            })}
            <section className="panel stack">
              <h2>Take a break</h2>
              <p className={limits?.breakEndTime ? "" : "muted"}>
                {limits?.breakEndTime
                  ? `You are on a break until ${when(toDate(limits.breakEndTime))}.`
                  : "During a break you cannot spin or buy in. You can always cash out."}
              </p>
              <div className="row wrap">
                {BREAKS.map((each) => (
                  <button key={each[0]} disabled={busy} onClick={() => setAsked(each)}>
                    {sentence(each[1])}
                  </button>
                ))}
              </div>
            </section>
          </>
        )}
      </Loaded>
      {asked && (
        <Dialog title={`Stop for ${asked[1]}?`} onClose={() => setAsked(undefined)}>
          <p>It starts now, and cannot be cut to less than 24 hours.</p>
          <button className="primary" onClick={() => rest(asked[0])}>
            Start my break
          </button>
        </Dialog>
      )}
    </div>
  );
}
