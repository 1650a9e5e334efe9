import { useEffect, useState } from "react";
import { Sender, type UploadControls, type UploadedFile } from "./sender";

export interface Uploads extends UploadControls {
  files: UploadedFile[];
}

export function useUploads(): Uploads {
  const [files, setFiles] = useState<UploadedFile[]>([]);
  const [sender] = useState(() => new Sender(setFiles));
  const sending = files.some(({ state }) => state === "sending");
  useEffect(() => () => sender.stop(), [sender]);
  useEffect(() => {
    if (!sending) return undefined;
    const hold = (event: Event): void => event.preventDefault();
    addEventListener("beforeunload", hold);
    return () => removeEventListener("beforeunload", hold);
  }, [sending]);
  const { add, retry, remove, hasOthers, whenSent } = sender;
  return { files, add, retry, remove, hasOthers, whenSent };
}
