// Choosing a spot with a finger or the keyboard. A mouse needs nothing but the buttons.

import { type KeyboardEvent, type TouchEvent, useRef } from "react";

import { nextPlace, type Place } from "./geometry";

/** The longest gap between two digits of one number. */
const TYPING_MS = 900;

/**
 * Handlers for the layout. A finger aims while it is down and bets where it lifts, since a line is
 * thinner than a fingertip. Lifting it off the layout, or scrolling, bets nothing.
 */
export function useTouch(onAim: (spotId: string) => void, onBet: (spotId: string) => void) {
  const aiming = useRef(false);
  const under = ({ changedTouches }: TouchEvent) => {
    const { clientX = -1, clientY = -1 } = changedTouches[0] ?? {};
    return document.elementFromPoint(clientX, clientY)?.closest<HTMLElement>("[data-spot]")?.dataset
      .spot;
  };
  const aim = (event: TouchEvent) => {
    const spotId = under(event);
    if (aiming.current && spotId) onAim(spotId);
  };
  return {
    onTouchStart: (event: TouchEvent) => {
      aiming.current = event.touches.length === 1;
      aim(event);
    },
    onTouchMove: aim,
    onPointerCancel: () => void (aiming.current = false),
    onTouchEnd: (event: TouchEvent) => {
      // The click that would follow goes to the nearest button, which may be another spot.
      if (event.cancelable) event.preventDefault();
      const spotId = under(event);
      if (aiming.current && spotId) onBet(spotId);
      aiming.current = false;
    },
  };
}

const ARROWS: Partial<Record<string, [right: number, down: number]>> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

/** The layout's key handler. Arrows go to the next spot on screen, and digits to a number. */
export function useArrows(places: Place[]) {
  const typed = useRef({ digits: "", at: 0 });
  const named = (spotId?: string) => places.find(({ spot }) => spot.spotId === spotId);

  const destination = ({ key, target, currentTarget, timeStamp }: KeyboardEvent<HTMLElement>) => {
    if (/^\d$/.test(key)) {
      const longer = typed.current.digits + key;
      const digits = timeStamp - typed.current.at < TYPING_MS && named(longer) ? longer : key;
      typed.current = { digits, at: timeStamp };
      return named(digits);
    }
    typed.current.digits = "";
    const [from, arrow] = [named((target as HTMLElement).dataset.spot), ARROWS[key]];
    if (!from || !arrow) return undefined;
    const [right, down] = arrow;
    const wide = getComputedStyle(currentTarget).getPropertyValue("--lie").trim() === "wide";
    const [along, across] = wide ? [right, -down] : [down, right];
    return nextPlace(places, from, along ? "along" : "across", along || across) ?? from;
  };

  return (event: KeyboardEvent<HTMLElement>) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    // A key that is held down must not pile up chips.
    if (event.key === "Enter" && event.repeat) event.preventDefault();
    const spotId = destination(event)?.spot.spotId;
    if (!spotId) return;
    event.preventDefault();
    event.stopPropagation();
    event.currentTarget.querySelector<HTMLElement>(`[data-spot="${spotId}"]`)?.focus();
  };
}
