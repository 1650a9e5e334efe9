"use client";

import { ChevronDown, Clock, KeyRound } from "lucide-react";
import { useLocale, useTranslations } from "next-intl";
import { type ReactNode, useState } from "react";
import { Badge } from "@/components/ui/badge";
import { Popover } from "@/components/ui/popover";
import { Table, Td, Th, Tr } from "@/components/ui/table";
import type { Value } from "@/lib/core/values/print";
import { type ColumnType, isNumeric } from "@/lib/core/values/types";
import type { PreviewColumn } from "@/lib/features/imports/uploads/preview-view";
import { reasonText } from "@/lib/formats/reasons";
import { ColumnEditor } from "./column-editor";
import type { PreviewProps } from "./draft-editor";

/** A very wide file shows fewer rows, so that the page stays quick. */
const MAX_CELLS = 4000;

function ColumnHead({ column, preview, editor }: PreviewProps & { column: PreviewColumn }): ReactNode {
  const t = useTranslations("upload.column");
  const common = useTranslations("common");
  const [open, setOpen] = useState(false);
  const { name, type } = column;
  const trigger = (
    <button
      type="button"
      title={t("edit", { name })}
      className={`flex w-full flex-col px-3 py-1.5 -outline-offset-2 hover:bg-line/50 ${isNumeric(type) ? "items-end" : "items-start"}`}
    >
      <span className="flex items-center gap-1 text-sm font-semibold text-ink">
        {preview.time === name && <Clock className="size-3.5 text-accent" />}
        {preview.key.includes(name) && <KeyRound className="size-3.5 text-accent" />}
        <span className="max-w-56 truncate">{name}</span>
      </span>
      <span className="flex h-5 items-center gap-1 font-normal">
        {preview.dataset.bound && column.standing !== "stored" && <Badge tone="accent">{t("new")}</Badge>}
        {!column.provided && <Badge tone="warn">{t("absent")}</Badge>}
        {common(`types.${type}`)}
        <ChevronDown className="size-3" />
      </span>
    </button>
  );
  return (
    <Th className="px-0 last:pr-0">
      <Popover trigger={trigger} label={name} open={open} onOpenChange={setOpen} className="w-80">
        <ColumnEditor column={column} preview={preview} editor={editor} onDone={() => setOpen(false)} />
      </Popover>
    </Th>
  );
}

function Cell({ value, type }: { value: Value | undefined; type: ColumnType }): ReactNode {
  const t = useTranslations("upload");
  const text = value === null || value === undefined ? "" : String(value);
  const [firstLine, ...more] = text.split("\n", 2);
  const [, day, clock, offset] = (type === "timestamp" && /^(.{10})T([\d:.]+)(.+)$/.exec(text)) || [];
  return (
    <Td
      numeric={isNumeric(type)}
      className="max-w-80 truncate tabular-nums last:pr-3"
      title={text.length > 40 || more.length > 0 ? text : undefined}
    >
      {more.length > 0 && <Badge className="mr-1.5">{t("multiline")}</Badge>}
      {day ? `${day} ${clock} ` : firstLine}
      {offset && <span className="text-xs text-muted">{offset === "Z" ? "UTC" : offset}</span>}
    </Td>
  );
}

/** The first records as they will be stored or, while a problem stands in the way, as they are written. */
export function PreviewTable({ preview, editor }: PreviewProps): ReactNode {
  const t = useTranslations("upload");
  const locale = useLocale();
  const { columns, headers, table } = preview;
  const planned = columns.length > 0;
  // The server fills in the other columns of an existing table.
  const cells = planned
    ? columns.flatMap(({ type, provided }, place) => (provided || !table ? { type, place } : []))
    : headers.map((_, place) => ({ type: "text" as const, place }));
  const lines = (planned ? [...preview.rows, ...preview.rejects] : preview.written)
    .toSorted((a, b) => a.row - b.row)
    .slice(0, Math.max(5, MAX_CELLS / cells.length));
  if (cells.length === 0) return <p className="p-8 text-center text-muted">{t("nothingToShow")}</p>;
  return (
    <Table label={t("preview")} frameClassName="max-h-[26rem]">
      <thead>
        <tr>
          <Th numeric className="w-0">
            {t("line")}
          </Th>
          {cells.map(({ type, place }) =>
            planned && !table ? (
              <ColumnHead key={columns[place]!.name} column={columns[place]!} preview={preview} editor={editor} />
            ) : (
              <Th key={place} numeric={isNumeric(type)}>
                {columns[place]?.name ?? headers[place]}
              </Th>
            ),
          )}
        </tr>
      </thead>
      <tbody>
        {lines.map((line) => (
          <Tr key={line.row}>
            <Td numeric className="text-muted">
              {line.row}
            </Td>
            {"values" in line ? (
              cells.map(({ type, place }) => <Cell key={place} value={line.values[place]} type={type} />)
            ) : (
              <Td colSpan={cells.length} className="max-w-0 truncate">
                <Badge tone="danger">
                  {t("rejected", { reason: [line.column ?? [], reasonText(line.reason, locale)].flat().join(": ") })}
                </Badge>
                <span className="ml-2 font-mono text-xs text-muted">{line.text}</span>
              </Td>
            )}
          </Tr>
        ))}
        {lines.length === 0 && (
          <tr>
            <td colSpan={cells.length + 1} className="p-6 text-center text-muted">
              {t("noRecords")}
            </td>
          </tr>
        )}
      </tbody>
    </Table>
  );
}
