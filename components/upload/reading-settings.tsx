"use client";

import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import type { ReadSettings } from "@/lib/core/dataset/read-settings";
import { detailsOf } from "./details";
import { ReadingFields } from "./reading-fields";
import { type Setting, valueText, type Words } from "./reading-words";
import { SettingsScope } from "./settings-scope";
import type { PreviewProps } from "./draft-editor";

/** The guesses that matter most, at a glance. */
export function ReadingSummary({ read }: { read: ReadSettings }): ReactNode {
  const t = useTranslations("upload.reading") as Words;
  const shown: Setting[] = read.sheet
    ? ["sheet", "dateOrder"]
    : ["format", "encoding", "delimiter", "records", "dateOrder"];
  if (read.header === false) shown.push("header");
  if (read.decimalMark === ",") shown.push("decimalMark");
  return shown.map(
    (setting) =>
      read[setting] !== undefined && (
        <Badge key={setting}>{t(`summary.${setting}`, { value: valueText(t, setting, read[setting]) })}</Badge>
      ),
  );
}

export function ReadingSettings({ preview, editor }: PreviewProps): ReactNode {
  const { draft, setOptions } = editor;
  const sheets = preview.sheets.length > 0 ? preview.sheets : detailsOf(preview.problem).sheets;
  return (
    <div className="border-b bg-sunken/50 p-4">
      <ReadingFields options={draft.options} setOptions={setOptions} read={preview.read} sheets={sheets} hasLayoutCard>
        <SettingsScope preview={preview} editor={editor} />
      </ReadingFields>
    </div>
  );
}
