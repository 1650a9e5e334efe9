"use client";

import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { Card } from "@/components/ui/card";
import { Count } from "@/components/ui/format";
import type { ImportView } from "@/lib/features/imports/import-view";

export function ImportMonths({ months }: Pick<ImportView, "months">): ReactNode {
  const t = useTranslations("monitor.story");
  // Rows that are not split by month, as in a single table, are all counted under this name.
  if (months.every(({ month }) => month === "all")) return null;
  const most = Math.max(...months.map(({ rows }) => rows), 1);
  return (
    <Card title={t("months")}>
      <ul className="grid grid-cols-[auto_1fr_auto] items-center gap-x-4 gap-y-1.5">
        {months.map(({ month, rows }) => (
          <li key={month} className="col-span-3 grid grid-cols-subgrid items-center">
            <span className="tabular-nums">{month.replaceAll("_", "-")}</span>
            <span className="h-2 min-w-0.5 rounded-xs bg-chart-1/70" style={{ width: `${(rows / most) * 100}%` }} />
            <Count value={rows} className="text-right text-muted" />
          </li>
        ))}
      </ul>
    </Card>
  );
}
