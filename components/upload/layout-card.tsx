"use client";

import { useTranslations } from "next-intl";
import dynamic from "next/dynamic";
import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { SettingsScope } from "./settings-scope";
import type { DraftEditor, PreviewProps } from "./draft-editor";
import { WidthsField } from "./widths-field";
import { WidthsRuler } from "./widths-ruler";

// Its engine for patterns is large, and most files are no logs.
const PatternField = dynamic(() => import("./pattern-field"));

export function LayoutButtons({ editor }: { editor: DraftEditor }): ReactNode {
  const t = useTranslations("upload");
  return (
    <>
      <Button onClick={() => editor.setOptions({ format: "fixed" })}>{t("question.fixedWidths")}</Button>
      <Button onClick={editor.writePattern}>{t("layout.writePattern")}</Button>
    </>
  );
}

function OtherLayouts({ editor, why }: { editor: DraftEditor; why: string }): ReactNode {
  return (
    <div className="flex flex-wrap items-center gap-2 rounded-lg border bg-surface px-4 py-2">
      <p className="mr-auto text-muted">{why}</p>
      <LayoutButtons editor={editor} />
    </div>
  );
}

/** Where a person says how a line is divided: by widths, or by a log's pattern. */
export function LayoutCard({ preview, editor }: PreviewProps): ReactNode {
  const t = useTranslations("upload.layout");
  const { text } = preview;
  const { options, writesPattern } = editor.draft;
  const isOneColumn =
    preview.headers.length === 1 && preview.read.delimiter !== undefined && preview.read.encoding !== undefined;
  if (!text?.format)
    return isOneColumn && !preview.dataset.bound && <OtherLayouts editor={editor} why={t("oneColumn")} />;
  const scope = <SettingsScope preview={preview} editor={editor} />;
  if (text.format === "fixed") {
    const widths = options.widths ?? preview.read.widths;
    const onChange = (next: number[] | undefined): void => editor.setOptions({ format: "fixed", widths: next });
    return (
      <Card title={t("fixed")} description={t("fixedWhy")}>
        <div className="flex flex-col gap-3">
          <WidthsRuler lines={text.lines} encoding={text.encoding} widths={widths ?? []} onChange={onChange} />
          <WidthsField widths={widths} onChange={onChange} className="max-w-xl" />
          {scope}
        </div>
      </Card>
    );
  }
  if (!writesPattern && text.pattern === undefined) return <OtherLayouts editor={editor} why={t("readAsLog")} />;
  return (
    <Card title={t("log")} description={t("logWhy")}>
      <div className="flex flex-col gap-3">
        <PatternField
          pattern={options.pattern ?? text.pattern}
          lines={text.lines}
          onChange={(pattern) => {
            editor.writePattern();
            editor.setOptions({ pattern });
          }}
        />
        {scope}
      </div>
    </Card>
  );
}
