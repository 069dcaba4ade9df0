import type { ReactNode } from "react";

/** What goes under a table between the player's turns: a line of text, and any offers. */
export function Bar({ text, children }: { text?: ReactNode; children?: ReactNode }) {
  return (
    <>
      <div className="row status">
        <p className="grow">{text}</p>
      </div>
      {/* Advance choices keep clear of where the moves appear, so that a late tap cannot bet. */}
      {children && <div className="offer">{children}</div>}
    </>
  );
}
