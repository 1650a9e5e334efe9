"use client";

import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { Bar, BarChart, CartesianGrid, Legend, Line, LineChart, Tooltip, XAxis, YAxis } from "recharts";
import { chartAxis, chartColor, chartGrid, chartTooltip } from "@/components/ui/chart";
import { useFormat } from "@/components/ui/format";
import type { Summary } from "@/lib/core/query/replies";
import { timeGroups } from "@/lib/core/query/types";
import { isNumeric } from "@/lib/core/values/types";
import { ChartMeasure, useChartMeasure } from "./chart-measure";
import { periodsOf, withEmptyPeriods } from "./chart-points";
import { useScope } from "./scope";
import { useSummaryLabel } from "./summary-controls";
import { useUrlState } from "./url-state";
import { groupText } from "./value";

const [MAX_BARS, MAX_SERIES] = [12, 6];

interface Point {
  /** A bar's label, or the number of a period. */
  at: string | number;
  values: Map<string, number>;
}

/** One measure over the first group: lines through time, otherwise bars. */
export function SummaryChart({ summary: { columns, rows, sort, more } }: { summary: Summary }): ReactNode {
  const t = useTranslations("explore");
  const label = useSummaryLabel();
  const format = useFormat();
  const { clock } = useScope().outline;
  const groups = columns.filter(({ role }) => role === "group");
  const axis = groups.find(({ name }) => name.startsWith("time:")) ?? groups[0];
  const split = groups.find((group) => group !== axis);
  const numbers = columns.filter(({ role, type }) => role === "measure" && isNumeric(type)).map(({ name }) => name);
  const measure = useChartMeasure(numbers);
  const [{ sort: chosenSort }] = useUrlState();
  if (!axis || !measure) return null;

  const title = label(measure, "measure");
  const unit = timeGroups.find((each) => axis.name === `time:${each}`);
  const periods = unit && periodsOf(unit, clock);
  const periodText = (period: unknown): string => groupText(periods?.groupOf(Number(period)), axis.type, clock);
  const points = new Map<Point["at"], Point>();
  const weights = new Map<string, number>();
  for (const row of rows.filter((each) => each[measure] !== null)) {
    const at = periods
      ? periods.numberOf(String(row[axis.name]))
      : groupText(row[axis.name], axis.type, clock) || t("empty");
    const name = split ? groupText(row[split.name], split.type, clock) || t("empty") : title;
    const value = Number(row[measure]);
    points.set(at, { at, values: (points.get(at)?.values ?? new Map()).set(name, value) });
    weights.set(name, (weights.get(name) ?? 0) + Math.abs(value));
  }
  const series = [...weights.keys()].sort((a, b) => weights.get(b)! - weights.get(a)!).slice(0, MAX_SERIES);
  const all = [...points.values()];
  // Unless the reader has sorted the table, the longest bars lead, whichever measure the server sorted by.
  const length = ({ values }: Point): number => [...values.values()].reduce((sum, value) => sum + Math.abs(value), 0);
  if (!chosenSort) all.sort((a, b) => length(b) - length(a));
  const data = periods
    ? withEmptyPeriods(all.map(({ at }) => Number(at))).map((at): Point => points.get(at) ?? { at, values: new Map() })
    : all.slice(0, MAX_BARS);
  // A period without rows counts and sums to zero, but has no average or extreme. One beyond the limit is unknown.
  const isComplete = !more || (!split && [axis.name, `-${axis.name}`].includes(sort));
  const ifEmpty = periods && isComplete && /^(count|sum:|distinct:)/.test(measure) ? 0 : undefined;
  const isPartial = data.length < all.length || series.length < weights.size;
  const stackId = /^(count$|sum:)/.test(measure) ? "parts" : undefined;

  const frame = { data, responsive: true, className: "min-h-0 w-full grow", title };
  const drawn = (name: string) => ({
    name,
    dataKey: (point: Point) => point.values.get(name) ?? ifEmpty,
    isAnimationActive: false,
  });
  const extras = (
    <>
      <Tooltip
        {...chartTooltip}
        labelFormatter={periods && periodText}
        formatter={(value) => Number(value).toLocaleString()}
      />
      {split && <Legend iconSize={8} labelStyle={{ color: "var(--color-muted)" }} itemSorter={null} />}
    </>
  );
  return (
    <figure className="flex min-w-0 flex-col gap-2 p-4 text-xs max-xl:order-first max-xl:h-56 max-xl:border-b xl:flex-1 xl:border-l">
      <figcaption className="flex items-center gap-2 font-medium">
        <ChartMeasure measures={numbers} value={measure} />
        {isPartial && <span className="font-normal text-muted">{t("summary.partial")}</span>}
      </figcaption>
      {periods ? (
        <LineChart {...frame}>
          <CartesianGrid {...chartGrid} />
          <XAxis
            {...chartAxis}
            dataKey="at"
            type="number"
            domain={["dataMin", "dataMax"]}
            ticks={data.map(({ at }) => at)}
            tickFormatter={periodText}
            minTickGap={24}
          />
          <YAxis {...chartAxis} width="auto" tickFormatter={format.compact} />
          {extras}
          {series.map((name, index) => (
            <Line
              key={name}
              {...drawn(name)}
              stroke={chartColor(index)}
              strokeWidth={2}
              dot={data.length < 32 || ifEmpty === undefined}
            />
          ))}
        </LineChart>
      ) : (
        <BarChart {...frame} layout="vertical">
          <CartesianGrid {...chartGrid} vertical horizontal={false} />
          <XAxis {...chartAxis} type="number" tickFormatter={format.compact} />
          <YAxis
            {...chartAxis}
            type="category"
            dataKey="at"
            width="auto"
            tickFormatter={(text: string) => (text.length > 20 ? `${text.slice(0, 19)}…` : text)}
          />
          {extras}
          {series.map((name, index) => (
            <Bar key={name} {...drawn(name)} stackId={stackId} fill={chartColor(index)} maxBarSize={24} />
          ))}
        </BarChart>
      )}
    </figure>
  );
}
