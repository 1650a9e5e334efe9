import { useEffect, useState } from "react";

/** `text` as it was at the last pause in typing. */
export function useSettled(text: string, pauseMs: number = 300): string {
  const [settled, setSettled] = useState(text);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(text), pauseMs);
    return () => clearTimeout(timer);
  }, [text, pauseMs]);
  return settled;
}
