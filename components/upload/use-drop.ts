import { useEffect, useState } from "react";

/** Takes files dropped anywhere on the page, and tells whether some are being dragged over it. */
export function useDrop(onFiles: (files: File[]) => void): boolean {
  const [over, setOver] = useState(false);
  useEffect(() => {
    function handle(event: DragEvent): void {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      setOver(event.type === "dragover");
      if (event.type !== "drop") return;
      const files = [...event.dataTransfer.items].filter((item) => !item.webkitGetAsEntry()?.isDirectory);
      onFiles(files.flatMap((item) => item.getAsFile() ?? []));
    }
    const listening = new AbortController();
    for (const type of ["dragover", "dragleave", "drop"] as const) addEventListener(type, handle, listening);
    return () => listening.abort();
  }, [onFiles]);
  return over;
}
