"use client";

import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { Field } from "@/components/ui/field";
import { optionsOf } from "@/components/ui/form-fields";
import { Select } from "@/components/ui/input";
import { Callout } from "@/components/ui/notice";
import { onDuplicateSchema } from "@/lib/core/dataset/definition";
import type { PreviewProps } from "./draft-editor";

/** The choices that an existing table leaves: which of its keys counts, and what a repeated one does. */
export function TableFields({ preview: { table, dataset }, editor: { draft, setOptions } }: PreviewProps): ReactNode {
  const t = useTranslations("upload");
  if (!table) return null;
  const key = draft.options.key ?? table.key;
  const isFilled = (name: string): boolean =>
    table.columns.some((column) => column.name === name && (column.provided || column.headers.length > 0));
  const keys = table.uniqueKeys.filter((names) => names.every(isFilled) || names.join() === key.join());
  const onDuplicate = draft.options.onDuplicate ?? dataset.onDuplicate;
  return (
    <>
      <Field label={t("key")} hint={t(keys.length > 0 ? "table.keyHint" : "table.noKeyHint")}>
        <Select
          data-choice="key"
          value={key.join()}
          disabled={keys.length === 0}
          onChange={({ target }) => setOptions({ key: keys.find((names) => names.join() === target.value) })}
        >
          <option value="">{t(keys.length > 0 ? "table.choose" : "noKey")}</option>
          {optionsOf([...new Set(keys.map(String))], String)}
        </Select>
      </Field>
      {(keys.length > 0 || onDuplicate === "replace") && (
        <Field label={t("table.onDuplicate")} className="sm:col-span-2">
          <Select
            value={onDuplicate}
            onChange={({ target }) => setOptions({ onDuplicate: onDuplicateSchema.parse(target.value) })}
          >
            {optionsOf(["reject", "skip", "replace"], (choice) => t(`table.duplicate.${choice}`))}
          </Select>
        </Field>
      )}
    </>
  );
}

export function TableNotices({ preview: { dataset }, editor: { draft } }: PreviewProps): ReactNode {
  const t = useTranslations("upload.table");
  const replaces = (draft.options.onDuplicate ?? dataset.onDuplicate) === "replace";
  return (
    <Callout tone={replaces ? "warn" : "accent"} title={t("noUndo")}>
      <p>{t(replaces ? "noUndoReplacing" : "noUndoWhy", { table: dataset.table! })}</p>
      <p>{t("locks")}</p>
    </Callout>
  );
}
