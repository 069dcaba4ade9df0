import type { Machine } from "@croupier/sdk/slots";

import { SymbolArt } from "./symbols";

export function Symbols({ ids, machine }: { ids: string[]; machine?: Machine }) {
  return (
    <span className="symbols">
      {ids.map((id, index) => (
        <SymbolArt
          key={index}
          symbol={
            machine?.symbols.find(({ symbolId }) => symbolId === id) ?? {
              symbolId: id,
              name: id,
              icon: "",
            }
          }
        />
      ))}
    </span>
  );
}
