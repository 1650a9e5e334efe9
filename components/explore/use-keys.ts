"use client";

import { useEffect, useEffectEvent } from "react";

/** Single-key shortcuts, which give way to typing and to whatever is open on top of the page. */
export function useKeys(actions: Record<string, () => void>): void {
  const onKey = useEffectEvent((event: KeyboardEvent) => {
    const action = actions[event.key];
    const isTaken = (event.target as Element).closest("input, textarea, select, [role=dialog], [role=menu]");
    if (!action || isTaken || event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action();
  });
  useEffect(() => {
    const listener = (event: KeyboardEvent): void => onKey(event);
    window.addEventListener("keydown", listener);
    return () => window.removeEventListener("keydown", listener);
  }, []);
}
