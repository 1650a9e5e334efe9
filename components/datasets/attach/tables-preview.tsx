"use client";

import { useTranslations } from "next-intl";
import { type ReactNode, useState } from "react";
import { columnHeading } from "@/components/column-heading";
import { cellText } from "@/components/explore/value";
import { ListTable } from "@/components/ui/list-table";
import { Callout } from "@/components/ui/notice";
import { Td, Tr } from "@/components/ui/table";
import type { Output } from "@/server/api/client";
import { MissingIndexes } from "./missing-indexes";

const CLOCK_TOLERANCE_MS = 600_000;

export function TablesPreview({ preview }: { preview: Output<"POST /tables/preview"> }): ReactNode {
  const t = useTranslations("attach.preview");
  const { tables, time, rows, missingIndexes } = preview;
  const columns = preview.columns.toSorted((a, b) => Number(b.name === time) - Number(a.name === time));
  const [nowMs] = useState(Date.now);
  const newest = time !== null && columns[0]!.type === "timestamp" ? rows[0]?.[time] : undefined;
  return (
    <>
      <p className="text-muted wrap-anywhere">
        {t("tables", { tables: tables.length, first: tables[0]!, last: tables.at(-1)! })}{" "}
        {t(rows.length === 0 ? "noRows" : time === null ? "someRows" : "newestRows")}
      </p>
      {Date.parse(String(newest)) > nowMs + CLOCK_TOLERANCE_MS && <Callout tone="warn">{t("future")}</Callout>}
      <ListTable label={t("title")} frameClassName="rounded-md border" headings={columns.map(columnHeading)}>
        {rows.map((row, index) => (
          <Tr key={index}>
            {columns.map(({ name, type }) => (
              <Td key={name} className="max-w-72 truncate py-1 font-mono text-xs">
                {cellText(row[name], type).slice(0, 200)}
              </Td>
            ))}
          </Tr>
        ))}
      </ListTable>
      {missingIndexes.length > 0 && (
        <Callout tone="warn">
          <MissingIndexes statements={missingIndexes} />
        </Callout>
      )}
    </>
  );
}
