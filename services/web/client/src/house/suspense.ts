/** Calls `reveal` once an animation of `ms` has shown a result, or at once where nothing moves. */
export function afterSuspense(ms: number, reveal: () => void): void {
  if (ms === 0 || matchMedia("(prefers-reduced-motion: reduce)").matches) reveal();
  else setTimeout(reveal, ms);
}
