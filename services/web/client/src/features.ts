// What the operator has switched off is not offered.

import { serverInfo } from "./casino";
import { useStore } from "./hooks";

/** Gives a test for a name from the server's `disabled`, such as "guests" or "slots". */
export function useAllowed(): (feature: string) => boolean {
  const disabled = useStore(serverInfo)?.disabled ?? [];
  return (feature) => !disabled.includes(feature);
}

/** Friends, profiles, bonuses, renaming and ranked boards all wait for the upgrade switch. */
export function useUpgraded(): boolean {
  return useStore(serverInfo)?.upgradeFinished ?? false;
}

/** Tournaments wait for the upgrade switch. */
export function useTournamentsOffered(): boolean {
  const { upgradeFinished = false, features = [] } = useStore(serverInfo) ?? {};
  return upgradeFinished && features.includes("tournament");
}
