import { useEffect, useState } from "react";

import { useStore } from "../hooks";
import { signal } from "../stores";

/** The longest gap between the two halves of a double tap. */
const SETTLE_MS = 500;

/** Counts closed dialogs: a control that one has uncovered has just appeared, too. */
export const uncovered = signal(0);

/** False for a moment after the component appears, and again whenever `meaning` changes. */
export function useSettled(meaning: string | number = ""): boolean {
  const now = [useStore(uncovered), meaning].join();
  const [settled, setSettled] = useState<string>();
  useEffect(() => {
    const timer = setTimeout(() => setSettled(now), SETTLE_MS);
    return () => {
      clearTimeout(timer);
      setSettled(undefined);
    };
  }, [now]);
  return settled === now;
}

/**
 * A button for anything that costs chips or cannot be undone. It ignores a press just after it has
 * appeared or changed its `meaning`, which by default is its text. While `disabled` it keeps the focus.
 */
export function Button(props: React.ComponentProps<"button"> & { meaning?: string | number }) {
  const { meaning, disabled = false, onClick, ...rest } = props;
  const settled = useSettled(meaning ?? (typeof rest.children === "string" ? rest.children : ""));
  const off = disabled || !settled;
  return (
    <button
      {...rest}
      aria-disabled={off}
      data-settling={off && !disabled ? "" : undefined}
      onClick={(event) => (off ? event.preventDefault() : onClick?.(event))}
    />
  );
}
