"use client";

import { ArrowRight } from "lucide-react";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { columnHeading } from "@/components/column-heading";
import { Badge } from "@/components/ui/badge";
import { Card } from "@/components/ui/card";
import { Input, Select } from "@/components/ui/input";
import { Table, Td, Th, Tr } from "@/components/ui/table";
import { matchKey } from "@/lib/core/values/names";
import type { Preview } from "@/lib/features/imports/uploads/preview-view";
import { detailsOf } from "./details";
import type { PreviewProps } from "./draft-editor";

type PreviewedTable = NonNullable<Preview["table"]>;
type Column = PreviewedTable["columns"][number];

/** No column's name ends in a space, so this cannot be mistaken for one. */
const LEFT_OUT = "out ";

function Limits({ column, table }: { column: Column; table: PreviewedTable }): ReactNode {
  const t = useTranslations("upload.table");
  const keys = table.uniqueKeys.filter((key) => key.includes(column.name));
  return (
    <span className="flex flex-wrap items-center gap-1.5">
      <code title={column.sqlType} className="max-w-72 truncate font-mono text-xs">
        {column.sqlType}
      </code>
      {column.required && <Badge>{t("required")}</Badge>}
      {keys.map((key) => (
        <Badge key={key.join()}>{key.length > 1 ? t("uniqueWith", { key: key.join(" + ") }) : t("unique")}</Badge>
      ))}
    </span>
  );
}

function HeaderRow({
  preview,
  editor,
  table,
  index,
}: PreviewProps & { table: PreviewedTable; index: number }): ReactNode {
  const t = useTranslations("upload.table");
  const header = preview.headers[index]!;
  const column = table.columns.find(({ headers }) => headers.includes(header));
  const isUnmatched =
    preview.problem?.code === "TABLE_COLUMNS_UNMATCHED" && detailsOf(preview.problem).added.includes(header);
  const example = preview.written.map(({ values }) => values[index]).find((value) => value !== null);
  const chosen = editor.draft.columns.find(({ name }) => name !== undefined && name === column?.name);
  // A column that was picked by mistake must not be left out of later files too.
  const wasOnlyPicked = chosen && ![column!.name, column!.label].map(matchKey).includes(matchKey(header));
  return (
    <Tr>
      <Td className="max-w-56 truncate font-medium">{header}</Td>
      <Td className="max-w-56 truncate text-muted">{String(example ?? "")}</Td>
      <Td>
        <span className="flex items-center gap-3 py-1">
          <ArrowRight className="text-muted" />
          <Select
            aria-label={header}
            aria-invalid={isUnmatched || undefined}
            className="w-60"
            value={column?.name ?? (isUnmatched ? "" : LEFT_OUT)}
            onChange={({ target }) =>
              editor.mapHeader(
                header,
                wasOnlyPicked ? undefined : column?.name,
                target.value === LEFT_OUT ? undefined : target.value,
              )
            }
          >
            {isUnmatched && <option value="">{t("choose")}</option>}
            {table.columns.map((each) => (
              <option key={each.name} value={each.name} disabled={each.generated}>
                {columnHeading(each)}
              </option>
            ))}
            <option value={LEFT_OUT}>{t("leaveOut")}</option>
          </Select>
        </span>
      </Td>
      <Td>
        <span className="flex items-center gap-3">
          {column && <Limits column={column} table={table} />}
          {column?.headers.length === 1 && /^(date|timestamp)/.test(column.sqlType) && (
            <Input
              aria-label={t("formatOf", { header })}
              placeholder={t("format")}
              defaultValue={chosen?.format}
              spellCheck={false}
              className="ml-auto w-56"
              onBlur={({ target }) =>
                target.value !== (chosen?.format ?? "") &&
                editor.mapHeader(header, undefined, column.name, target.value || undefined)
              }
              onKeyDown={({ key, currentTarget }) => key === "Enter" && currentTarget.blur()}
            />
          )}
        </span>
      </Td>
    </Tr>
  );
}

function UnfilledRow({ column, table }: { column: Column; table: PreviewedTable }): ReactNode {
  const t = useTranslations("upload.table");
  const { provided, required, serverFilled, generated } = column;
  const isMissing = required && !provided;
  return (
    <Tr>
      <Td colSpan={2} className="text-muted">
        {isMissing ? (
          <Badge tone="warn">{t("missing")}</Badge>
        ) : (
          t(provided ? "byDataset" : serverFilled || generated ? "byServer" : "staysEmpty")
        )}
      </Td>
      <Td>
        <span className="flex items-center gap-3">
          <ArrowRight className="text-muted" />
          <span className="max-w-60 truncate pl-2.5">{columnHeading(column)}</span>
        </span>
      </Td>
      <Td>
        <Limits column={column} table={table} />
      </Td>
    </Tr>
  );
}

/** Each of the file's headers with the column that it fills, and then the columns that the file does not fill. */
export function TableMapping({ preview, editor }: PreviewProps): ReactNode {
  const t = useTranslations("upload.table");
  const { table, headers } = preview;
  if (!table || headers.length === 0) return null;
  return (
    <Card flush title={t("mapping")} description={t("mappingWhy")}>
      <Table label={t("mapping")}>
        <thead>
          <tr>
            <Th>{t("header")}</Th>
            <Th>{t("example")}</Th>
            <Th>{t("column", { table: table.name })}</Th>
            <Th>{t("limits")}</Th>
          </tr>
        </thead>
        <tbody>
          {headers.map((header, index) => (
            <HeaderRow key={header} preview={preview} editor={editor} table={table} index={index} />
          ))}
          {table.columns.map(
            (column) => column.headers.length === 0 && <UnfilledRow key={column.name} column={column} table={table} />,
          )}
        </tbody>
      </Table>
    </Card>
  );
}
