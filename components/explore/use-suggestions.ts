"use client";

import { useTranslations } from "next-intl";
import { useApi } from "@/components/api";
import { useFormat } from "@/components/ui/format";
import { useSettled } from "@/components/ui/use-settled";
import type { Completion } from "@/lib/core/filter/complete";
import { spellColumn, spellValue } from "@/lib/core/filter/edit";
import { findField } from "@/lib/core/query/fields";
import { useScope } from "./scope";

const MAX_SUGGESTIONS = 10;

export interface Suggestion {
  label: string;
  note: string;
  /** What replaces the word at the caret. */
  text: string;
}

/** Columns, or a column's commonest values, for what is being typed. */
export function useSuggestions(typing: Completion | null): Suggestion[] {
  const types = useTranslations("common.types");
  const format = useFormat();
  const { outline, selection } = useScope();
  const prefix = typing?.prefix.toLowerCase() ?? "";
  const field = typing?.column === undefined ? undefined : findField(outline.columns, typing.column);
  const hasValues = field !== undefined && ["text", "integer", "boolean"].includes(field.type);
  const request = { ...selection, where: undefined, column: field?.name ?? "", limit: 100 };
  const common = useApi("GET /datasets/:dataset/facet", request, { enabled: hasValues, staleTime: Infinity });

  // Most columns have few values, and those are narrowed here without another scan.
  const settled = useSettled(prefix);
  const needsSearch = hasValues && Boolean(common.data?.more) && prefix !== "" && settled === prefix;
  const searched = useApi(
    "GET /datasets/:dataset/facet",
    { ...request, prefix },
    { enabled: needsSearch, staleTime: Infinity },
  );

  if (!typing) return [];
  if (typing.column === undefined) {
    return outline.columns
      .filter(({ name }) => name.toLowerCase().includes(prefix))
      .slice(0, MAX_SUGGESTIONS)
      .map(({ name, type }) => ({ label: name, note: types(type), text: `${spellColumn(name)}:` }));
  }
  return ((hasValues && (searched.data ?? common.data)?.values) || [])
    .map(({ value, rows }) => ({ label: String(value ?? ""), note: format.count(rows) }))
    .filter(({ label }) => label !== "" && label.toLowerCase().startsWith(prefix))
    .slice(0, MAX_SUGGESTIONS)
    .map((suggestion) => ({ ...suggestion, text: `${spellValue(suggestion.label)} ` }));
}
