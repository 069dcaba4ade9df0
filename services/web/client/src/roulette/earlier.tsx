import type { Pocket } from "@croupier/sdk/roulette";

import { pocketName } from "../house/rules";
import { t } from "../text";
import { colorClass } from "./names";

/** The last numbers, newest first. Nothing counts or ranks them: no number is ever due. */
export function Earlier({ results }: { results: Pocket[] }) {
  return (
    <section className="earlier" aria-label={t.roulette.earlier}>
      <p>{t.roulette.noMemory}</p>
      <ul>
        {results.map((pocket, index) => (
          <li key={index} className={colorClass(pocket)}>
            <span aria-hidden>{pocket.label}</span>
            <span className="unseen">{pocketName(pocket)}</span>
          </li>
        ))}
      </ul>
    </section>
  );
}
