"use client";

import {
  parseAsArrayOf,
  parseAsBoolean,
  parseAsInteger,
  parseAsString,
  parseAsStringLiteral,
  useQueryStates,
  type UseQueryStatesReturn,
} from "nuqs";
import { orders } from "@/lib/core/query/types";

export const presetMinutes = { "15m": 15, "1h": 60, "24h": 1440, "7d": 10_080, "30d": 43_200 } as const;
export const presets = ["15m", "1h", "24h", "7d", "30d", "all"] as const;
export type Preset = (typeof presets)[number];

const text = parseAsString.withDefault("");
const names = parseAsArrayOf(parseAsString);

const parsers = {
  import: parseAsInteger,
  where: text,
  from: text,
  to: text,
  range: parseAsStringLiteral(presets),
  order: parseAsStringLiteral(orders),
  /** The column that the rows are sorted by, with - before it to descend. */
  sortBy: text,
  /** The column that splits the histogram. It is empty for none, and absent for the usual one. */
  split: parseAsString,
  page: parseAsInteger.withDefault(1),
  size: parseAsInteger.withDefault(50),
  /** The row in the side panel, as `rowLink` spells it. */
  row: parseAsString,
  live: parseAsBoolean.withDefault(false),
  columns: names,
  /** Each is `pixels:name`. */
  widths: names.withDefault([]),
  facets: names.withDefault([]),
  /** The top values are folded away. */
  wide: parseAsBoolean.withDefault(false),
  view: parseAsStringLiteral(["rows", "summary"]).withDefault("rows"),
  by: names.withDefault([]),
  measures: names.withDefault(["count"]),
  sort: text,
  /** The measure that the chart draws. */
  chart: text,
};

type UrlState = UseQueryStatesReturn<typeof parsers>;
export type SetUrl = UrlState[1];

/** A change of what is shown starts again at the top. */
export const fromTheTop = { page: null, row: null };

/** Live pauses while the reader is on a later page or has a row open, so that nothing moves under their eyes. */
export function followsNewRows({ live, page, row }: UrlState[0]): boolean {
  return live && page <= 1 && row === null;
}

/** All of the explorer's state. Each change is an entry in the browser's history. */
export function useUrlState(): UrlState {
  return useQueryStates(parsers, { history: "push" });
}
