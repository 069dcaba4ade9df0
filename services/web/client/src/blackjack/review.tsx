import type { Round } from "@croupier/sdk/blackjack";
import type { RoundRecord } from "@croupier/sdk/house";

import { chips, signed } from "../format";
import { Cards } from "../table/card";
import { t } from "../text";
import { actionName, choicesIn, worth } from "./advice";
import { totalOf } from "./hand";

const words = t.blackjack;

/** A past round's cards, and each of the player's decisions beside the others that they had. */
export function Review({ record, round }: { record: RoundRecord; round: Round }) {
  const own = round.players.find(({ seat }) => seat === record.seat);
  const hands = own?.hands ?? [];
  const nameOf = (index: number) =>
    hands.length > 1 ? words.handOf(index + 1, hands.length) : words.yourHand;
  const choices = choicesIn(record);
  return (
    <>
      <dl className="panel stack review">
        {round.dealer && (
          <div>
            <dt>
              {words.dealer} <b>{totalOf(round.dealer, true)}</b>
            </dt>
            <dd>
              <Cards cards={round.dealer.cards} />
            </dd>
          </div>
        )}
        {hands.map((hand, index) => (
          <div key={index}>
            <dt>
              {nameOf(index)} <b>{totalOf(hand, true)}</b>
              <small>{t.house.betAndNet(chips(hand.bet), signed(hand.net))}</small>
            </dt>
            <dd>
              <Cards cards={hand.cards} />
            </dd>
          </div>
        ))}
        {own && own.insurance > 0 && (
          <div>
            <dt>{words.insurance}</dt>
            <dd>
              {t.house.betAndNet(
                chips(own.insurance),
                signed(hands.reduce((rest, { net }) => rest - net, own.net)),
              )}
            </dd>
          </div>
        )}
      </dl>
      {choices.length > 0 && (
        <section className="panel stack">
          <h2>{words.decisions}</h2>
          <ol className="stack decisions">
            {choices.map(({ decision, values, cost }, index) => (
              <li key={index}>
                <p>
                  <b>{actionName(decision.action)}</b>
                  {decision.automatic && ` (${words.byTheTable})`}
                  {" · "}
                  {cost > 0 ? (
                    <span className="loss">{words.cost(chips(cost))}</span>
                  ) : (
                    words.wasBest
                  )}
                </p>
                <p className="muted small">
                  {values
                    .map((value) => `${actionName(value.action)}\u00a0${worth(value)}`)
                    .join(" · ")}
                </p>
              </li>
            ))}
          </ol>
          <p className="muted small">{words.aboutValues}</p>
        </section>
      )}
    </>
  );
}
