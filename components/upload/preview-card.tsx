"use client";

import { SlidersHorizontal, Undo2 } from "lucide-react";
import { useTranslations } from "next-intl";
import { type ReactNode, useState } from "react";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import type { Preview } from "@/lib/features/imports/uploads/preview-view";
import { PreviewTable } from "./preview-table";
import { ReadingSettings, ReadingSummary } from "./reading-settings";
import type { DraftEditor, PreviewProps } from "./draft-editor";

function SkippedLines({ title, footer = [] }: Pick<Preview, "title" | "footer">): ReactNode {
  const t = useTranslations("upload");
  const lines = [...title, ...footer];
  if (lines.length === 0) return null;
  return (
    <details open={lines.length <= 3} className="border-b px-4 py-2">
      <summary className="cursor-pointer text-muted">{t("skipped", { count: lines.length })}</summary>
      <ol className="mt-1 font-mono text-xs/5 text-muted">
        {lines.map(({ row, text }) => (
          <li key={row} className="flex gap-3">
            <span className="min-w-8 shrink-0 text-right">{row}</span>
            <span className="truncate">{text}</span>
          </li>
        ))}
      </ol>
    </details>
  );
}

/** Buttons to undo the choices that have no column in the table: left-out ones, or all if the preview failed. */
function HiddenChoices({ editor, all }: { editor: DraftEditor; all: boolean }): ReactNode {
  const t = useTranslations("upload");
  const choices = editor.draft.columns.filter(({ ignore }) => ignore || all);
  if (choices.length === 0) return null;
  return (
    <div className="flex flex-wrap items-center gap-2 border-b px-4 py-2">
      <span className="text-muted">{t(all ? "changedColumns" : "leftOut")}</span>
      {choices.map(({ from }, i) => {
        const name = [from].flat().join(" + ");
        return (
          <Button
            key={i}
            size="sm"
            aria-label={t("putBack", { name })}
            onClick={() => editor.setColumn([from].flat(), null)}
          >
            {name}
            <Undo2 className="size-3.5 text-muted" />
          </Button>
        );
      })}
    </div>
  );
}

export function PreviewCard({ preview, editor, failed }: PreviewProps & { failed: boolean }): ReactNode {
  const t = useTranslations("upload");
  const [adjusting, setAdjusting] = useState(false);
  const { file } = preview;
  const actions = (
    <>
      <ReadingSummary read={preview.read} />
      <Button size="sm" aria-expanded={adjusting} onClick={() => setAdjusting(!adjusting)}>
        <SlidersHorizontal className="size-3.5" />
        {t("adjust")}
      </Button>
    </>
  );
  return (
    <Card
      flush
      title={t("preview")}
      description={t(preview.columns.length === 0 ? "writtenOf" : preview.table ? "table.previewOf" : "previewOf", {
        file,
      })}
      actions={actions}
    >
      {adjusting && <ReadingSettings preview={preview} editor={editor} />}
      <SkippedLines title={preview.title} footer={preview.footer} />
      {(failed || !preview.table) && <HiddenChoices editor={editor} all={failed || preview.problem !== undefined} />}
      <PreviewTable preview={preview} editor={editor} />
    </Card>
  );
}
