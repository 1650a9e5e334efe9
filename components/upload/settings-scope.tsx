"use client";

import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { useHasRole } from "@/components/shell/caller";
import { Button } from "@/components/ui/button";
import { Checkbox } from "@/components/ui/checkbox";
import { useToast } from "@/components/ui/toast";
import type { PreviewProps } from "./draft-editor";

/** Reading settings are one file's, unless they are kept for the dataset or copied to the other files on the list. */
export function SettingsScope({ preview, editor }: PreviewProps): ReactNode {
  const t = useTranslations("upload.reading");
  const toast = useToast();
  const mayRemember = useHasRole("admin") || !preview.dataset.exists;
  const { others: count, draft } = editor;
  function share(): void {
    editor.shareSettings();
    toast.done(t("shared", { count }));
  }
  return (
    <div className="flex flex-wrap items-center gap-x-6 gap-y-2 empty:hidden">
      {mayRemember && <Checkbox label={t("remember")} checked={draft.remember} onCheckedChange={editor.setRemember} />}
      {count > 0 && !draft.remember && (
        <Button size="sm" onClick={share}>
          {t("share", { count })}
        </Button>
      )}
    </div>
  );
}
