"use client";

import { useQueryClient } from "@tanstack/react-query";
import { useTranslations } from "next-intl";
import Link from "next/link";
import { type ReactNode, useEffect } from "react";
import { useFormat } from "@/components/ui/format";
import { Progress } from "@/components/ui/progress";
import { useToast } from "@/components/ui/toast";
import { isArriving } from "./queue/state";
import { useShareSent, useUploads } from "./use-uploads";

/** Says when an import has started, and asks before the page is closed on an unfinished upload. Render it once. */
export function UploadWatcher(): ReactNode {
  const t = useTranslations("upload");
  const [toast, queries] = [useToast(), useQueryClient()];
  const { queue } = useUploads();
  useEffect(
    () =>
      queue.onStarted(({ imports, isLast }) => {
        void queries.invalidateQueries();
        // The wizard opens the import's page instead.
        if (isLast && location.pathname === "/upload") return;
        for (const { file, dataset } of imports) toast.done(t("started", { file, dataset }));
      }),
    [queue, queries, toast, t],
  );
  useEffect(() => {
    const listening = new AbortController();
    const hasWork = (): boolean =>
      queue.state.files.some(isArriving) || queue.state.items.some(({ pending }) => pending);
    addEventListener("beforeunload", (event) => hasWork() && event.preventDefault(), listening);
    return () => listening.abort();
  }, [queue]);
  return null;
}

/** How the uploads stand, for the sidebar. */
export function UploadStatus({ onNavigate }: { onNavigate?(this: void): void }): ReactNode {
  const t = useTranslations("upload.status");
  const format = useFormat();
  const {
    queue,
    state: { files, planned, outage },
  } = useUploads();
  const share = useShareSent(queue, files);
  if (planned.length === 0) return null;
  const isSending = files.some(isArriving);
  const asking = planned.filter(({ status }) => status === "question").length;
  const stopped = files.filter(({ state }) => state === "failed" || state === "interrupted").length;

  function describe(): string {
    if (outage !== undefined) return t("outage");
    if (stopped > 0) return t("stopped", { count: stopped });
    if (isSending) return t("sending", { percent: format.percent(share) });
    if (asking > 0) return t("asking", { count: asking });
    return planned.every(({ item }) => item.pending) ? t("starting") : t("waiting", { count: planned.length });
  }

  return (
    <Link
      href="/upload"
      prefetch={false}
      onClick={onNavigate}
      className="flex flex-col gap-1.5 rounded-md bg-rail-raised px-2.5 py-2 text-xs text-rail-ink outline-rail-accent"
    >
      {describe()}
      {isSending && <Progress label={t("progress")} value={share} active={outage === undefined} />}
    </Link>
  );
}
