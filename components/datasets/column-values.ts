import type { ColumnDefinition } from "@/lib/core/dataset/definition";
import type { ColumnType } from "@/lib/core/values/types";
import type { DefinitionPart } from "./use-definition-form";

/** A column as its row of the form holds it. */
export interface ColumnValues {
  name: string;
  from: string;
  /** Empty leaves it to be guessed. */
  type: ColumnType | "";
  format: string;
  expression: string;
  ignore: boolean;
  /** The column that the row began as, since an import can add others during an edit. Null for a new row. */
  saved: ColumnDefinition | null;
}

export function valuesOfColumn(saved: ColumnDefinition | null): ColumnValues {
  const { name = "", from = [], type = "", guessed, format = "", expression = "", ignore = false } = saved ?? {};
  return { name, from: [from].flat().join(" + "), type: guessed ? "" : type, format, expression, ignore, saved };
}

export function columnOf({ name, from, type, format, expression, ignore, saved }: ColumnValues): ColumnDefinition {
  return {
    ...saved,
    name: name.trim(),
    ...(saved && name.trim() !== saved.name && { label: undefined, was: saved.name }),
    from: Array.isArray(saved?.from) ? saved.from : from || undefined,
    ...((type || !saved?.guessed) && { type: type || undefined, guessed: undefined }),
    format: format || undefined,
    expression: expression.trim() || undefined,
    ignore: ignore || undefined,
  };
}

export const columnsPart: DefinitionPart<{ columns: ColumnValues[] }> = {
  valuesOf: ({ columns }) => ({ columns: columns.map(valuesOfColumn) }),
  changeOf: ({ columns }) => ({ columns: columns.map(columnOf) }),
};
