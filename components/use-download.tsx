"use client";

import { useTranslations } from "next-intl";
import { type ReactNode, useState } from "react";
import { z } from "zod";
import type { ErrorKind, Failure } from "@/lib/core/errors";
import { failureSchema } from "@/lib/core/failure";
import { fromJson } from "@/lib/core/json";
import { signInAgain } from "./shell/session";
import { Dialog, DialogActions } from "./ui/dialog";
import { ErrorNotice } from "./ui/notice";

/** Asking again would only get the same refusal. */
const FINAL_KINDS: ErrorKind[] = ["usage", "invalid", "forbidden", "notFound", "tooLarge"];

const refusalSchema = z.object({ error: failureSchema });

/** A browser shows JSON in a `pre`. It keeps its own page about a failed connection from scripts. */
function refusalIn({ contentDocument: page }: HTMLIFrameElement): Failure | Error {
  const text = page?.contentType === "application/json" ? page.querySelector("pre")?.textContent : undefined;
  return fromJson(refusalSchema, text ?? null)?.error ?? new Error("The download got no answer");
}

/**
 * Lets the browser save a file of any size as it arrives. A link would hide a refusal, but a frame loads it as a
 * page, and loads nothing if the reply is a file. The frame stays, since nothing tells when the file has begun.
 */
function download(url: string, onRefused: (error: Failure | Error) => void): void {
  const frame = Object.assign(document.createElement("iframe"), { hidden: true, src: url });
  frame.addEventListener("load", () => {
    const error = refusalIn(frame);
    frame.remove();
    if ("kind" in error && error.kind === "unauthenticated") void signInAgain().then(() => download(url, onRefused));
    else onRefused(error);
  });
  document.body.append(frame);
}

/** `start` takes the address of a file in the API. Render `refusal`, which says why one did not come. */
export function useDownload(): { start(this: void, url: string): void; refusal: ReactNode } {
  const t = useTranslations();
  const [refused, setRefused] = useState<{ url: string; error: Failure | Error }>();
  function start(url: string): void {
    setRefused(undefined);
    download(url, (error) => setRefused({ url, error }));
  }
  const mayRetry = refused && (!("kind" in refused.error) || !FINAL_KINDS.includes(refused.error.kind));
  const refusal = refused && (
    <Dialog open title={t("shell.downloadFailed")} onOpenChange={() => setRefused(undefined)}>
      <ErrorNotice error={refused.error} onRetry={mayRetry ? () => start(refused.url) : undefined} />
      <DialogActions closeLabel={t("common.close")} />
    </Dialog>
  );
  return { start, refusal };
}
