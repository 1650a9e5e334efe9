import { useEffect, useEffectEvent, useState } from "react";

/** Takes files dropped anywhere on the page, and tells whether some are being dragged over it. */
export function useDrop(onFiles: (files: File[]) => void): boolean {
  const [over, setOver] = useState(false);
  const take = useEffectEvent(onFiles);
  useEffect(() => {
    function handle(event: DragEvent): void {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      setOver(event.type === "dragover");
      if (event.type !== "drop") return;
      const files = [...event.dataTransfer.items].filter((item) => !item.webkitGetAsEntry()?.isDirectory);
      take(files.flatMap((item) => item.getAsFile() ?? []));
    }
    const listening = new AbortController();
    for (const type of ["dragover", "dragleave", "drop"] as const) addEventListener(type, handle, listening);
    return () => listening.abort();
  }, []);
  return over;
}
