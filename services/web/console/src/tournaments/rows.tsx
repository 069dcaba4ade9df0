import { sentence } from "@client/format";
import { IconButton } from "@client/ui/icon";
import { type ReactNode, useState } from "react";

/**
 * A list in a form, to which rows can be added. The form gets each row's name under `noun`, and
 * `children` start their boxes' names with it.
 */
export function Rows({ noun, children }: { noun: string; children: (row: string) => ReactNode }) {
  const [ids, setIds] = useState<number[]>([]);
  return (
    <>
      {ids.map((id, index) => (
        <fieldset key={id} className="row end">
          <legend>{sentence(`${noun} ${index + 1}`)}</legend>
          <input type="hidden" name={noun} value={`${noun}${id}`} />
          <div className="boxes grow">{children(`${noun}${id}`)}</div>
          <IconButton
            icon="close"
            label={`Remove ${noun} ${index + 1}`}
            onClick={() => setIds(ids.filter((other) => other !== id))}
          />
        </fieldset>
      ))}
      <div>
        <button type="button" onClick={() => setIds([...ids, (ids.at(-1) ?? 0) + 1])}>
          Add a {noun}
        </button>
      </div>
    </>
  );
}
