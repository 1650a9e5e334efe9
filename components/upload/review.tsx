"use client";

import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { Card } from "@/components/ui/card";
import { ErrorNotice } from "@/components/ui/notice";
import { SkeletonRows } from "@/components/ui/skeleton";
import { Destination } from "./destination";
import { editorOf } from "./draft-editor";
import { Findings, Reopened } from "./findings";
import { LayoutCard } from "./layout-card";
import { PreviewCard } from "./preview-card";
import { Question } from "./question";
import type { PlannedItem } from "./queue/plan";
import { fileOf, isArriving } from "./queue/state";
import { StartBar } from "./start-bar";
import { TableMapping } from "./table-mapping";
import { TableTrial } from "./table-trial";
import type { Uploads } from "./use-uploads";

export interface ReviewProps {
  uploads: Uploads;
  shown: PlannedItem;
  onShow(this: void, key: number): void;
}

function Choices({ uploads, shown }: ReviewProps): ReactNode {
  const t = useTranslations("upload");
  const { item } = shown;
  const { preview, error } = item.check ?? {};
  const file = fileOf(uploads.state, item);
  const editor = editorOf(uploads, shown);
  if (file.state === "failed" || file.state === "interrupted") return null;
  if (!preview) {
    if (error) return <ErrorNotice error={error} onRetry={editor.checkAgain} />;
    return (
      <Card title={t("preview")} description={t(isArriving(file) ? "waitingForBytes" : "readingFile")}>
        <SkeletonRows />
      </Card>
    );
  }
  const props = { preview, editor };
  const zone = editor.draft.options.zone ?? preview.dataset.zone ?? uploads.queue.reader.zone;
  // Until its headers can be read, a file is only parked with the others, and their dataset may not be its own.
  const hasDestination = item.placed || shown.shared.draft.linked || editor.companions === 0;
  return (
    <fieldset disabled={item.pending !== undefined} className="flex min-w-0 flex-col gap-4">
      <Reopened {...props} item={item} />
      {hasDestination && <Destination {...props} zone={zone} />}
      <LayoutCard {...props} />
      <ErrorNotice error={error} onRetry={editor.checkAgain} />
      {preview.problem && !error && <Question {...props} problem={preview.problem} />}
      {!error && <Findings {...props} uploads={uploads} shown={shown} />}
      <TableTrial {...props} />
      <TableMapping {...props} />
      <PreviewCard {...props} failed={error !== undefined} />
    </fieldset>
  );
}

/** The choices and the preview of the item on show, above the buttons that start the imports. */
export function Review(props: ReviewProps): ReactNode {
  return (
    <>
      <Choices key={props.shown.item.key} {...props} />
      <StartBar {...props} />
    </>
  );
}
