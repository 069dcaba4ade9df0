/**
 * When the focused control is removed or disabled, moves the focus to the nearest thing around it
 * that is left, so that Tab and screen readers carry on from there. It never picks another control,
 * which the next key could press by accident.
 */
export function keepFocus(): void {
  let trail: HTMLElement[] = [];
  addEventListener("focusin", (event) => {
    trail = event.composedPath().filter((each) => each instanceof HTMLElement);
  });
  const usable = (element: HTMLElement) =>
    element.isConnected && !element.matches(":disabled") && element.getClientRects().length > 0;
  const mend = () => {
    const [last] = trail;
    const active = document.activeElement;
    if (!last || (active !== document.body && active !== last) || usable(last)) return;
    const around = trail.find(usable);
    // A whole screen was replaced, so its heading says where the player is.
    const whole = around?.matches("main, #root");
    const target = (whole && document.querySelector<HTMLElement>("main h1")) || around;
    if (!target) return;
    if (target.tabIndex < 0) target.tabIndex = -1;
    target.focus({ preventScroll: true });
  };
  new MutationObserver(mend).observe(document.body, {
    subtree: true,
    childList: true,
    attributeFilter: ["disabled", "hidden", "open"],
  });
}
