"use client";

import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { Callout } from "@/components/ui/notice";
import type { Failure } from "@/lib/core/errors";
import type { ImportOptions } from "@/lib/features/imports/schemas";
import { detailsOf } from "./details";
import type { PreviewProps } from "./draft-editor";
import { LayoutButtons } from "./layout-card";
import { Mapping, MissingColumn, TimeFormat } from "./question-forms";
import type { OwnOptions } from "./queue/state";
import { NoticeWithRemedies } from "./remedies";

const SHOWN_LINES = 5;

type Answer = [label: string, options: ImportOptions];

/** Asks about an ambiguity in the file, with a button for each answer. Any other problem is shown with its remedies. */
export function Question({ problem, preview, editor }: PreviewProps & { problem: Failure }): ReactNode {
  const lines = preview.text?.lines;
  const t = useTranslations("upload.question");
  const details = detailsOf(problem);
  const { column, text } = details;
  const ask = (title: string, why: string, answers: Answer[], more?: ReactNode): ReactNode => (
    <Callout tone="warn" title={title}>
      <p>{why}</p>
      <div className="mt-2 mb-1 flex flex-wrap gap-2">
        {answers.map(([label, options]) => (
          <Button key={label} onClick={() => editor.setOptions(options)}>
            {label}
          </Button>
        ))}
        {more}
      </div>
    </Callout>
  );
  const takeAll = (kind: "allSheets" | "allTables" | "allLists", selections: OwnOptions[]): ReactNode =>
    selections.length > 1 && (
      <Button variant="primary" onClick={() => editor.take(selections)}>
        {t(kind, { count: selections.length })}
      </Button>
    );
  switch (problem.code) {
    case "DATE_ORDER_NEEDED":
      return ask(t("dateOrder"), t("dateOrderWhy", { column, text }), [
        [t("dmy"), { dateOrder: "dmy" }],
        [t("mdy"), { dateOrder: "mdy" }],
      ]);
    case "DECIMAL_MARK_NEEDED":
      return ask(t("decimalMark"), t("decimalMarkWhy", { column, text }), [
        [t("point"), { decimalMark: "." }],
        [t("comma"), { decimalMark: "," }],
      ]);
    case "SECOND_HEADER":
      return ask(t("secondHeader"), t("secondHeaderWhy", { text }), [
        [t("isHeader"), { skipAfterHeader: details.rows }],
        [t("isRecord"), { skipAfterHeader: 0 }],
      ]);
    case "SHEET_NEEDED":
      return ask(
        t("sheet"),
        t("sheetWhy"),
        details.sheets.map((sheet) => [sheet, { sheet }]),
        takeAll(
          "allSheets",
          details.sheets.map((sheet) => ({ sheet })),
        ),
      );
    case "TABLE_NEEDED":
      return ask(
        t("table"),
        t("tableWhy"),
        [
          ...details.tables.map(({ row, header }, i): Answer => [t("tableAt", { row, header }), { table: i + 1 }]),
          [t("oneTable"), { table: undefined, skipLines: details.tables[0]!.row - 1 }],
        ],
        takeAll(
          "allTables",
          details.tables.map((_, i) => ({ table: i + 1 })),
        ),
      );
    case "RECORDS_KEY_NEEDED":
      return ask(
        t("records"),
        t("recordsWhy"),
        details.keys.flat().map((records) => [records, { records }]),
        takeAll(
          "allLists",
          details.keys.flat().map((records) => ({ records })),
        ),
      );
    case "FILE_UNSTRUCTURED":
      return (
        <Callout tone="warn" title={t("unstructured")}>
          <p>{t("unstructuredWhy")}</p>
          <pre className="my-2 overflow-hidden rounded-md bg-surface px-3 py-2 font-mono text-xs/5 text-ellipsis">
            {lines?.slice(0, SHOWN_LINES).join("\n")}
          </pre>
          <div className="mb-1 flex flex-wrap gap-2">
            <Button onClick={() => editor.setOptions({ format: "log" })}>{t("lineARow")}</Button>
            <LayoutButtons editor={editor} />
            <Button onClick={() => editor.setOptions({ format: "csv" })}>{t("delimited")}</Button>
          </div>
        </Callout>
      );
    case "WIDTHS_NEEDED":
      return (
        <Callout tone="warn" title={t("widths")}>
          {t("widthsWhy")}
        </Callout>
      );
    case "PATTERN_INVALID":
    case "PATTERN_UNMATCHED":
      // The pattern's field says what is wrong with it.
      return null;
    case "TABLE_COLUMNS_UNMATCHED":
      return (
        <Callout tone="warn" title={t("unmatched")}>
          {details.added.length > 0 && (
            <p>{t("unmatchedHeaders", { names: details.added.join(", "), count: details.added.length })}</p>
          )}
          {details.missing.length > 0 && (
            <p>{t("requiredColumns", { names: details.missing.join(", "), count: details.missing.length })}</p>
          )}
          {details.added.length > 0 && (
            <Button
              className="mt-2 mb-1"
              onClick={() => details.added.forEach((header) => editor.mapHeader(header, undefined, undefined))}
            >
              {t("leaveAllOut", { count: details.added.length })}
            </Button>
          )}
        </Callout>
      );
    case "TABLE_KEY_NEEDED": {
      const keys = details.keys.map((key) => [key].flat());
      if (keys.length === 0)
        return ask(t("nothingToReplace"), t("nothingToReplaceWhy"), [[t("onlyAdd"), { onDuplicate: "reject" }]]);
      return ask(
        t("key"),
        t("keyWhy"),
        keys.map((key) => [key.join(" + "), { key }]),
      );
    }
    case "MAPPING_NEEDED":
      return <Mapping key={problem.message} details={details} editor={editor} />;
    case "COLUMN_MISSING":
      return <MissingColumn key={problem.message} details={details} editor={editor} />;
    case "TIME_UNREADABLE":
      return <TimeFormat details={details} editor={editor} />;
    default:
      return <NoticeWithRemedies notice={problem} preview={preview} editor={editor} />;
  }
}
