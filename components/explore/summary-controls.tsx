"use client";

import { X } from "lucide-react";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { Select } from "@/components/ui/input";
import { allows } from "@/lib/core/query/summary-request";
import { statistics, timeGroups } from "@/lib/core/query/types";
import { useScope } from "./scope";
import { useUrlState } from "./url-state";

/** Words for a group or a measure as the API names it: `level`, `time:day`, `count`, `sum:amount`. */
export function useSummaryLabel(): (name: string, role: "group" | "measure") => string {
  const t = useTranslations("explore.summary");
  return (name, role) => {
    if (role === "group") {
      const unit = timeGroups.find((each) => name === `time:${each}`);
      return unit ? t(`time.${unit}`) : name;
    }
    const statistic = statistics.find((each) => name.startsWith(`${each}:`));
    return statistic ? t(`of.${statistic}`, { column: name.slice(statistic.length + 1) }) : t("count");
  };
}

export function SummaryControls(): ReactNode {
  const t = useTranslations("explore.summary");
  const label = useSummaryLabel();
  const { columns, time } = useScope().outline;
  const [{ by, measures }, setUrl] = useUrlState();
  const groups = [
    ...(time === null ? [] : timeGroups.map((unit) => `time:${unit}`)),
    ...columns.map(({ name }) => name).filter((name) => name !== time),
  ];
  const option = (name: string, role: "group" | "measure"): ReactNode => (
    <option key={name} value={name} disabled={(role === "group" ? by : measures).includes(name)}>
      {label(name, role)}
    </option>
  );
  return (
    <div className="flex shrink-0 flex-wrap items-center gap-2 border-b px-4 py-2 text-xs">
      {(["groupBy", "thenBy"] as const).slice(0, by.length + 1).map((slot, index) => (
        <label key={slot} className="flex items-center gap-2 text-muted">
          {t(slot)}
          <Select
            className="h-7 max-w-40"
            value={by[index] ?? ""}
            onChange={({ target }) => setUrl({ by: by.toSpliced(index, 1, target.value).filter(Boolean), sort: null })}
          >
            <option value="">{t("nothing")}</option>
            {groups.map((name) => option(name, "group"))}
          </Select>
        </label>
      ))}
      <span className="mx-1 h-5 border-l max-sm:hidden" />
      {measures.map((name) => (
        <Button
          key={name}
          size="sm"
          className="border-transparent bg-accent-soft shadow-none disabled:opacity-100"
          aria-label={t("remove", { measure: label(name, "measure") })}
          disabled={measures.length === 1}
          onClick={() => setUrl({ measures: measures.filter((each) => each !== name), sort: null })}
        >
          {label(name, "measure")}
          {measures.length > 1 && <X className="size-3.5" />}
        </Button>
      ))}
      <Select
        aria-label={t("add")}
        className="h-7 w-36"
        value=""
        onChange={({ target }) => setUrl({ measures: [...measures, target.value], chart: target.value })}
      >
        <option value="">{t("add")}</option>
        {option("count", "measure")}
        {columns.map((column) => (
          <optgroup key={column.name} label={column.name}>
            {statistics
              .filter((statistic) => allows(statistic, column.type))
              .map((statistic) => option(`${statistic}:${column.name}`, "measure"))}
          </optgroup>
        ))}
      </Select>
    </div>
  );
}
