"use client";

import { ArrowDown, ArrowUp, SearchX } from "lucide-react";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { useApi } from "@/components/api";
import { cn } from "@/components/ui/cn";
import { EmptyState } from "@/components/ui/empty-state";
import { ErrorNotice } from "@/components/ui/notice";
import { SkeletonRows } from "@/components/ui/skeleton";
import { Table, Td, Th, Tr } from "@/components/ui/table";
import type { Summary } from "@/lib/core/query/replies";
import { isNumeric } from "@/lib/core/values/types";
import { useScope } from "./scope";
import { SummaryChart } from "./summary-chart";
import { SummaryControls, useSummaryLabel } from "./summary-controls";
import { useUrlState } from "./url-state";
import { heldAnswer } from "./use-counts";
import { Empty, groupText } from "./value";

const GROUPS = 1000;

/** Separates thousands in the digits themselves, since an exact sum need not fit a JavaScript number. */
const withSeparators = (digits: string): string =>
  digits.replace(/\d+/, (whole) => whole.replace(/\B(?=(\d{3})+$)/g, ","));

export function SummaryView(): ReactNode {
  const t = useTranslations("explore");
  const { selection } = useScope();
  const [{ by, measures, sort }] = useUrlState();
  const request = { ...selection, by, measure: measures, sort: sort || undefined, limit: GROUPS };
  const { data, error, isPlaceholderData, refetch } = useApi("GET /datasets/:dataset/summary", request, heldAnswer);

  function body(): ReactNode {
    if (error) return <ErrorNotice error={error} onRetry={refetch} className="m-4" />;
    if (!data) return <SkeletonRows />;
    if (data.rows.length === 0) return <EmptyState icon={<SearchX />} title={t("rows.none")} />;
    return (
      <div aria-busy={isPlaceholderData} className="flex min-h-0 grow aria-busy:animate-pulse max-xl:flex-col">
        <div className="flex min-h-0 min-w-0 flex-1 flex-col">
          <SummaryTable summary={data} />
          {data.more && <p className="border-t px-4 py-2 text-xs text-muted">{t("summary.more", { limit: GROUPS })}</p>}
        </div>
        <SummaryChart summary={data} />
      </div>
    );
  }

  return (
    <>
      <SummaryControls />
      {body()}
    </>
  );
}

function SummaryTable({ summary: { columns, rows, sort } }: { summary: Summary }): ReactNode {
  const t = useTranslations("explore");
  const label = useSummaryLabel();
  const { outline, setUrl } = useScope();
  return (
    <Table label={t("views.summary")} frameClassName="max-lg:max-h-[70dvh]">
      <thead>
        <tr>
          {columns.map(({ name, role }) => {
            const sorted = sort === name ? "ascending" : sort === `-${name}` ? "descending" : undefined;
            const descends = sorted ? sorted === "ascending" : role === "measure";
            return (
              <Th key={name} numeric={role === "measure"} aria-sort={sorted}>
                <button
                  type="button"
                  className={cn("inline-flex h-7 items-center gap-1 hover:text-ink", sorted && "text-ink")}
                  onClick={() =>
                    setUrl({ sort: descends ? `-${name}` : name, ...(role === "measure" && { chart: null }) })
                  }
                >
                  {label(name, role)}
                  {sorted === "ascending" && <ArrowUp className="size-3" />}
                  {sorted === "descending" && <ArrowDown className="size-3" />}
                </button>
              </Th>
            );
          })}
        </tr>
      </thead>
      <tbody className="font-mono text-xs">
        {rows.map((row, index) => (
          <Tr key={index}>
            {columns.map(({ name, type, role }) => {
              const text = groupText(row[name], type, outline.clock).slice(0, 200);
              return (
                <Td key={name} numeric={role === "measure"} className="max-w-80 truncate">
                  {text === "" ? <Empty /> : role === "measure" && isNumeric(type) ? withSeparators(text) : text}
                </Td>
              );
            })}
          </Tr>
        ))}
      </tbody>
    </Table>
  );
}
