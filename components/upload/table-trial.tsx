"use client";

import { useLocale, useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { Callout } from "@/components/ui/notice";
import { reasonText } from "@/lib/formats/reasons";
import type { PreviewProps } from "./draft-editor";

const SHOWN_ROWS = 8;

/** What would become of the first records, with the rejects grouped by their column and reason. */
export function TableTrial({ preview: { tried, existing = 0, rejects, dataset }, editor }: PreviewProps): ReactNode {
  const t = useTranslations("upload.table");
  const locale = useLocale();
  if (tried === undefined) return null;
  const groups = new Map<string, number[]>();
  for (const { column, reason, row } of rejects) {
    const title = [column ?? [], reasonText(reason, locale)].flat().join(": ");
    groups.set(title, [...(groups.get(title) ?? []), row]);
  }
  const replaces = (editor.draft.options.onDuplicate ?? dataset.onDuplicate) === "replace";
  const outcomes = [
    t("wouldAdd", { count: tried - existing - rejects.length }),
    ...(existing > 0 ? [t(replaces ? "wouldReplace" : "wouldSkip", { count: existing })] : []),
    t("wouldReject", { count: rejects.length }),
  ];
  return (
    <Callout
      tone={rejects.length > 0 ? "warn" : "ok"}
      title={t("trial", { count: tried, outcomes: outcomes.join(t("comma")) })}
    >
      <ul className="max-h-48 overflow-y-auto">
        {[...groups].map(([title, rows]) => (
          <li key={title}>
            {t("rejectGroup", {
              reason: title,
              count: rows.length,
              rows: rows.slice(0, SHOWN_ROWS).join(", ") + (rows.length > SHOWN_ROWS ? ", …" : ""),
            })}
          </li>
        ))}
      </ul>
      <p className="text-muted">{t(rejects.length > 0 ? "trialWithRejects" : "trialWhy")}</p>
    </Callout>
  );
}
