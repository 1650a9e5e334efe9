"use client";

import { useMutation } from "@tanstack/react-query";
import { useTranslations } from "next-intl";
import { useRouter } from "next/navigation";
import { type ReactNode, useEffect, useState } from "react";
import { Card } from "@/components/ui/card";
import { Callout, ErrorNotice, useErrorText } from "@/components/ui/notice";
import { SkeletonRows } from "@/components/ui/skeleton";
import { isMillraceError } from "@/lib/core/errors";
import type { ImportView } from "@/lib/features/imports/import-view";
import { FileList } from "./file-list";
import { DropZone } from "./file-picker";
import { withStaleChecks } from "./queue/edits";
import { Review } from "./review";
import { useDrop } from "./use-drop";
import { useUploads } from "./use-uploads";

interface WizardProps {
  /** The dataset that the link to this page named. */
  dataset?: string;
  /** A failed or cancelled import, whose file is to be put on the list. */
  reopens?: number;
}

function hrefOf([first, ...others]: ImportView[]): string {
  if (others.length === 0) return `/imports/${first!.id}`;
  const { dataset } = first!;
  return others.every((other) => other.dataset === dataset)
    ? `/imports?${new URLSearchParams({ dataset })}`
    : "/imports";
}

function Outage({ error }: { error: unknown }): ReactNode {
  const [t, errorText] = [useTranslations("upload.outage"), useErrorText()];
  return (
    <Callout tone="warn" title={t("title")}>
      {isMillraceError(error) && <p>{errorText(error)}</p>}
      <p>{t("why")}</p>
    </Callout>
  );
}

export function Wizard({ dataset, reopens }: WizardProps): ReactNode {
  const router = useRouter();
  const uploads = useUploads();
  const { queue, state } = uploads;
  const [shownKey, setShownKey] = useState<number>();
  const [isLeaving, setLeaving] = useState(false);
  const shown = state.planned.find(({ item }) => item.key === shownKey) ?? state.planned[0];
  function add(files: File[]): void {
    // What is on show may be left from an earlier visit, and need nothing more.
    if (shown?.item.pending || (dataset && !shown?.shared.draft.linked)) setShownKey(state.nextKey);
    queue.add(files, dataset);
  }
  const over = useDrop(add);

  const { mutate: reopen, ...reopening } = useMutation({
    mutationFn: (id: number) => queue.reopen(id),
    onSuccess(key) {
      setShownKey(key);
      // The list has the file now. Coming back to this address later should not fetch it again.
      history.replaceState(null, "", location.pathname);
    },
  });
  useEffect(() => void (reopens && reopen(reopens)), [reopens, reopen]);
  useEffect(() => queue.update(withStaleChecks), [queue]);
  useEffect(
    () =>
      queue.onStarted(({ all, isLast }) => {
        if (!isLast) return;
        setLeaving(true);
        router.push(hrefOf(all));
      }),
    [queue, router],
  );

  const isOpening = reopens !== undefined && (reopening.isIdle || reopening.isPending);
  return (
    <>
      <ErrorNotice error={reopening.error} />
      {state.outage !== undefined && <Outage error={state.outage} />}
      {shown ? (
        <>
          <FileList uploads={uploads} shown={shown} onShow={setShownKey} onFiles={add} over={over} />
          <Review uploads={uploads} shown={shown} onShow={setShownKey} />
        </>
      ) : isLeaving || isOpening ? (
        <Card>
          <SkeletonRows />
        </Card>
      ) : (
        <DropZone onFiles={add} over={over} />
      )}
    </>
  );
}
