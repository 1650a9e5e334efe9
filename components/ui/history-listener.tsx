"use client";

import { useEffect } from "react";

/** They hear of Back and Forward before the router does, and can keep it from hearing. */
export const historyListeners = new Set<(event: PopStateEvent) => void>();

/**
 * Belongs in the root layout. A window's listeners run in the order in which they were added, capturing or not, and
 * only an effect below the router that is there from the start runs before the router's own.
 */
export function HistoryListener(): null {
  useEffect(() => {
    const tell = (event: PopStateEvent): void => historyListeners.forEach((listener) => listener(event));
    addEventListener("popstate", tell);
    return () => removeEventListener("popstate", tell);
  }, []);
  return null;
}
