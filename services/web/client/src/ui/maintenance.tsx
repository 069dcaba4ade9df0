import { useEffect } from "react";

import { refreshServerInfo, serverInfo } from "../casino";
import { useStore, useTicks } from "../hooks";
import { maintenanceText } from "./explain";

const REFRESH_MS = 30_000;

/** The operator's notice, while play has stopped. A change of `news` has it read again at once. */
export function MaintenanceBanner({ news }: { news?: string }) {
  const notice = useStore(serverInfo)?.maintenance;
  const ticks = useTicks(REFRESH_MS);
  useEffect(() => void refreshServerInfo(), [ticks, news]);
  return (
    notice && (
      <p className="banner" role="status">
        {maintenanceText(notice)}
      </p>
    )
  );
}
