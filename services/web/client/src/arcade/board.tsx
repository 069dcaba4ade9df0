import { type CSSProperties, type KeyboardEvent, type ReactNode, useState } from "react";

import { t } from "../text";

const STEPS: Partial<Record<string, [row: number, column: number]>> = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
};

interface Props {
  width: number;
  height: number;
  className: string;
  cell: (
    row: number,
    column: number,
  ) => { label: string; className?: string; content?: ReactNode; open: boolean };
  onPick: (row: number, column: number) => void;
  /** Picks as the finger lands, rather than as it lifts. */
  eager?: boolean;
}

/** A board of buttons that is one stop for Tab, and that the arrow keys move about. */
export function Board({ width, height, className, cell, onPick, eager }: Props) {
  const [focus, setFocus] = useState(Math.floor(height / 2) * width + Math.floor(width / 2));
  const move = (event: KeyboardEvent<HTMLElement>) => {
    const step = STEPS[event.key];
    if (!step) return;
    event.preventDefault();
    const row = (Math.floor(focus / width) + step[0] + height) % height;
    const column = ((focus % width) + step[1] + width) % width;
    event.currentTarget.querySelectorAll("button")[row * width + column]?.focus();
  };
  return (
    <div className="arena">
      <div
        className={`grid ${className}`}
        style={{ "--columns": width, "--rows": height } as CSSProperties}
        role="group"
        aria-label={t.arcade.board}
        onKeyDown={move}
      >
        {Array.from({ length: width * height }, (_, index) => {
          const [row, column] = [Math.floor(index / width), index % width];
          const { label, className, content, open } = cell(row, column);
          const pick = () => open && onPick(row, column);
          return (
            <button
              key={index}
              className={className}
              tabIndex={index === focus ? 0 : -1}
              aria-disabled={!open}
              aria-label={t.arcade.cell(row + 1, column + 1, label)}
              onFocus={() => setFocus(index)}
              onPointerDown={eager ? pick : undefined}
              onClick={(event) => (!eager || event.detail === 0) && pick()}
            >
              {content}
            </button>
          );
        })}
      </div>
    </div>
  );
}
