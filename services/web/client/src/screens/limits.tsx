import { toDate, toDuration, toMs } from "@croupier/sdk";
import { LimitPeriod, type Limits as InForce, type LossLimit } from "@croupier/sdk/accounts";
import { useState } from "react";

import { casino } from "../casino";
import { chips, field, sentence, when } from "../format";
import { useQuery } from "../hooks";
import { t } from "../text";
import { useAction } from "../ui/action";
import { Button } from "../ui/button";
import { Confirm } from "../ui/dialog";
import { Field, Form, Loaded, Title } from "../ui/parts";

const words = t.limits;
const api = casino.api.limits;

const PERIODS = [
  [LimitPeriod.DAY, words.daily],
  [LimitPeriod.WEEK, words.weekly],
  [LimitPeriod.MONTH, words.monthly],
] as const;
const DAY_MS = 86_400_000;
const BREAKS = [
  { ms: DAY_MS, name: words.day },
  { ms: 7 * DAY_MS, name: words.week },
  { ms: 30 * DAY_MS, name: words.month },
];
type Break = (typeof BREAKS)[number];

function Usage({ limit: { amount, remaining, resetTime, pending } }: { limit: LossLimit }) {
  const changeTime = when(toDate(pending?.effectiveTime));
  const until = when(toDate(resetTime));
  // A player who is ahead may lose their winnings on top of the limit.
  const extra = remaining - amount;
  return (
    <>
      <progress aria-label={words.used} max={Number(amount)} value={Math.max(0, -Number(extra))} />
      <p className="small">
        {extra > 0
          ? words.ahead(chips(amount), chips(extra), until)
          : words.left(chips(remaining), chips(amount), until)}{" "}
        {pending && (
          <strong>
            {pending.amount === undefined
              ? words.ends(changeTime)
              : words.becomes(chips(pending.amount), changeTime)}
          </strong>
        )}
      </p>
    </>
  );
}

/** What choosing a break would do, which depends on the one under way. */
function question({ ms, name }: Break, limits: InForce | undefined) {
  const end = new Date(toMs(limits?.serverTime) + ms);
  if (!limits?.breakEndTime) {
    return { ms, title: words.askStart(name), text: words.starts(when(end)), action: words.start };
  }
  const current = toDate(limits.breakEndTime);
  const text = words.moves(when(current), when(end));
  return end < current
    ? { ms, title: words.askShorten, text, action: words.shorten }
    : { ms, title: words.askLengthen, text, action: words.lengthen };
}

function Breaks({ limits, onChange }: { limits?: InForce; onChange: () => void }) {
  const [asked, setAsked] = useState<ReturnType<typeof question>>();
  const [, run] = useAction();
  // A break may have been started elsewhere since this screen was loaded.
  const ask = async (length: Break) => setAsked(question(length, (await api.getLimits({})).limits));
  return (
    <section className="panel stack">
      <h2>{words.breaks}</h2>
      {limits?.breakEndTime && <p>{words.onBreak(when(toDate(limits.breakEndTime)))}</p>}
      <p className="muted">{words.aboutBreaks}</p>
      <div className="row wrap">
        {BREAKS.map((length) => (
          <button key={length.ms} onClick={() => run(() => ask(length))}>
            {sentence(length.name)}
          </button>
        ))}
      </div>
      {asked && (
        <Confirm
          title={asked.title}
          action={asked.action}
          onConfirm={() => api.takeBreak({ duration: toDuration(asked.ms) })}
          onClose={() => {
            setAsked(undefined);
            onChange();
          }}
        >
          <p>{asked.text}</p>
        </Confirm>
      )}
    </section>
  );
}

export function Limits() {
  const query = useQuery(() => api.getLimits({}));
  const [busy, run] = useAction();
  const set = (period: LimitPeriod, amount?: string) =>
    run(() =>
      api
        .setLossLimit({ period, amount: amount ? BigInt(Number(amount)) : undefined })
        .then(query.reload),
    );
  return (
    <div className="page">
      <Title text={t.menu.screens.limits.title} detail={words.detail} />
      <Loaded query={query}>
        {({ limits }) => (
          <>
            {PERIODS.map(([period, name]) => {
              const limit = limits?.lossLimits.find((each) => each.period === period);
              return (
                <section key={period} className="panel stack" aria-label={name}>
                  <h2>{name}</h2>
                  {limit && <Usage limit={limit} />}
                  <Form
                    className="row wrap end limit"
                    onSubmit={(form) => set(period, field(form, "amount"))}
                  >
                    <Field
                      label={words.most}
                      name="amount"
                      type="number"
                      min={0}
                      max={1e12}
                      required
                      placeholder={limit ? String(limit.amount) : words.none}
                    />
                    <Button disabled={busy}>{words.set}</Button>
                    {limit && (
                      <Button type="button" disabled={busy} onClick={() => set(period)}>
                        {words.remove}
                      </Button>
                    )}
                  </Form>
                </section>
              );
            })}
            <Breaks limits={limits} onChange={query.reload} />
          </>
        )}
      </Loaded>
    </div>
  );
}
