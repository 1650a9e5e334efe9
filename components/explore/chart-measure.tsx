"use client";

import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { optionsOf } from "@/components/ui/form-fields";
import { Select } from "@/components/ui/input";
import { useSummaryLabel } from "./summary-controls";
import { useUrlState } from "./url-state";

/** The measure that the reader chose for the chart or sorted by, or else the one added last. */
export function useChartMeasure(measures: string[]): string | undefined {
  const [{ chart, sort }] = useUrlState();
  return [chart, sort.replace(/^-/, "")].find((name) => measures.includes(name)) ?? measures.at(-1);
}

export function ChartMeasure({ measures, value }: { measures: string[]; value: string }): ReactNode {
  const t = useTranslations("explore.summary");
  const label = useSummaryLabel();
  const [, setUrl] = useUrlState();
  if (measures.length === 1) return label(value, "measure");
  return (
    <Select
      aria-label={t("charted")}
      className="h-7 max-w-56"
      value={value}
      onChange={({ target }) => setUrl({ chart: target.value })}
    >
      {optionsOf(measures, (name) => label(name, "measure"))}
    </Select>
  );
}
