"use client";

import { Plus } from "lucide-react";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { importLink } from "@/components/monitor/import-link";
import { Button } from "@/components/ui/button";
import { Callout } from "@/components/ui/notice";
import type { ReadSettings } from "@/lib/core/dataset/read-settings";
import type { PreviewProps } from "./draft-editor";
import { itemName } from "./item-name";
import type { Item } from "./queue/state";
import { isSetting, valueText, type Words } from "./reading-words";
import { NoticeWithRemedies } from "./remedies";
import type { ReviewProps } from "./review";

/** Why the import of this file failed, or why it was refused just now. */
export function Reopened({ item: { retries, failure }, ...props }: PreviewProps & { item: Item }): ReactNode {
  const t = useTranslations("upload.found");
  return (
    <>
      {retries !== undefined && (
        <Callout>{t.rich("reopened", { id: String(retries), link: importLink(retries) })}</Callout>
      )}
      {failure?.code === "DEFINITION_CHANGED" ? (
        <Callout tone="danger">{t("changed", { dataset: props.preview.dataset.name })}</Callout>
      ) : (
        failure && <NoticeWithRemedies {...props} notice={failure} title={t("failed")} />
      )}
    </>
  );
}

function Borrowed({ answers }: { answers: ReadSettings }): ReactNode {
  const t = useTranslations("upload.found");
  const words = useTranslations("upload.reading") as Words;
  return Object.entries(answers).map(
    ([setting, value]) =>
      isSetting(setting) && (
        <Callout key={setting}>
          {t("borrowed", { setting: words(setting), value: valueText(words, setting, value) })}
        </Callout>
      ),
  );
}

function OtherSheets({ preview: { sheets, read }, editor }: PreviewProps): ReactNode {
  const t = useTranslations("upload.found");
  const others = sheets.filter((sheet) => !editor.takenSheets.includes(sheet));
  if (others.length === 0 || read.sheet === undefined) return null;
  return (
    <div className="flex flex-wrap items-center gap-2 rounded-lg border bg-surface px-4 py-2">
      <p className="text-muted">{t("otherSheets")}</p>
      {others.map((sheet) => (
        <Button
          key={sheet}
          size="sm"
          aria-label={t("addSheet", { sheet })}
          onClick={() => editor.take([{ sheet: read.sheet }, { sheet }])}
        >
          <Plus className="size-3.5" />
          {sheet}
        </Button>
      ))}
    </div>
  );
}

/** What the check found that needs no answer. */
export function Findings({
  uploads: { queue, state },
  shown,
  ...props
}: PreviewProps & Omit<ReviewProps, "onShow">): ReactNode {
  const t = useTranslations("upload.found");
  const remedy = useTranslations("upload.remedy");
  const { sameAs, continues, checked, problem, warnings, borrowed, table } = props.preview;
  const lookalike = shown.status === "lookalike" && shown.lookalike;
  const remove = <Button onClick={() => queue.remove([shown.item.key])}>{t("remove")}</Button>;
  const earlier = ({ id, file }: { id: number; file: string }): Parameters<typeof t.rich>[1] => ({
    id: String(id),
    file,
    link: importLink(id),
  });
  return (
    <>
      {sameAs && (
        <Callout tone="warn" title={t("sameTitle")}>
          <p>{t.rich("same", earlier(sameAs))}</p>
          <div className="mt-2 mb-1 flex flex-wrap gap-2">
            {remove}
            <Button onClick={() => props.editor.setOptions({ force: true })}>{remedy("force")}</Button>
          </div>
        </Callout>
      )}
      {lookalike && (
        <Callout tone="warn" title={t("lookalikeTitle", { file: itemName(state, lookalike) })}>
          <p>{t("lookalike")}</p>
          <div className="mt-2 mb-1">{remove}</div>
        </Callout>
      )}
      {continues && <Callout>{t.rich("continues", earlier(continues))}</Callout>}
      {checked && checked.unreadable > 0 && !problem && !table && (
        <Callout tone="warn">
          {t(checked.whole ? "unreadable" : "unreadableAtStart", {
            count: checked.unreadable,
            records: checked.records,
          })}
        </Callout>
      )}
      <Borrowed answers={borrowed} />
      {/* The ruler shows the proposed widths, and needs no warning beside it. */}
      {warnings.map(
        (warning) =>
          warning.code !== "WIDTHS_PROPOSED" && (
            <NoticeWithRemedies key={warning.message} {...props} notice={warning} tone="warn" />
          ),
      )}
      <OtherSheets {...props} />
    </>
  );
}
