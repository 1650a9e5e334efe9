"use client";

import { Download } from "lucide-react";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { Menu, MenuItem } from "@/components/ui/menu";
import { useDownload } from "@/components/use-download";
import { type ExportFormat, exportFormats, MAX_SHEET_ROWS } from "@/lib/core/query/types";
import { urlOf } from "@/server/api/client";
import { useScope } from "./scope";
import { useUrlState } from "./url-state";
import { useColumns } from "./use-columns";
import { useCounts } from "./use-counts";

/** The names of more columns may not fit an address. */
const MAX_NAMED_COLUMNS = 200;

/** Downloads what is on screen: the rows, with their columns and order, or the summary. */
export function ExportMenu(): ReactNode {
  const t = useTranslations("explore.export");
  const { outline, selection } = useScope();
  const [{ order, sortBy, view, by, measures, sort, columns }] = useUrlState();
  const { shown } = useColumns();
  const isSummary = view === "summary";
  const column = columns || shown.length <= MAX_NAMED_COLUMNS ? shown.map(({ name }) => name) : [];
  const hrefOf = (format: ExportFormat): string =>
    isSummary
      ? urlOf("GET /datasets/:dataset/summary/export", {
          ...selection,
          by,
          measure: measures,
          sort: sort || undefined,
          format,
        })
      : urlOf("GET /datasets/:dataset/export", {
          ...selection,
          order: order ?? undefined,
          sort: sortBy || undefined,
          column,
          format,
        });
  const { total } = useCounts();
  const download = useDownload();
  const trigger = (
    <Button disabled={total === undefined}>
      <Download />
      <span className="max-sm:sr-only">{t("title")}</span>
    </Button>
  );
  return (
    <>
      <Menu trigger={trigger} className="w-72">
        <p className="px-2 py-1 text-xs text-muted">
          {isSummary ? t("summary") : t("all", { total: total ?? 0 })}
          {!isSummary && shown.length < outline.columns.length && t("shown", { count: shown.length })}
        </p>
        {exportFormats.map((format) => {
          const isTooLong = !isSummary && format === "xlsx" && (total ?? 0) > MAX_SHEET_ROWS;
          return (
            <MenuItem
              key={format}
              disabled={isTooLong}
              onSelect={() => download.start(hrefOf(format))}
              className="flex-col items-start gap-0 py-1.5"
            >
              <span className="font-medium">{t(`${format}.name`)}</span>
              <span className="text-xs text-muted">
                {isTooLong ? t("tooLong", { limit: MAX_SHEET_ROWS }) : t(`${format}.hint`)}
              </span>
            </MenuItem>
          );
        })}
      </Menu>
      {download.refusal}
    </>
  );
}
