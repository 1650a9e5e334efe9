"use client";

import {
  type ColumnDef,
  columnResizingFeature,
  columnSizingFeature,
  type ColumnSizingState,
  functionalUpdate,
  type ReactTable,
  tableFeatures,
  useTable,
} from "@tanstack/react-table";
import { debounce } from "nuqs";
import { useMemo, useState } from "react";
import { columnHeading } from "@/components/column-heading";
import type { Field } from "@/lib/core/query/fields";
import type { Row } from "@/lib/core/query/types";
import { useUrlState } from "./url-state";
import { cellText } from "./value";

const CHARACTER_PX = 7.25;
const PADDING_PX = 20;
const WIDEST_GUESS_PX = 440;
const SAMPLE_ROWS = 100;

const features = tableFeatures({ columnSizingFeature, columnResizingFeature });
export type Features = typeof features;

function guessWidth({ name, label, type }: Field, rows: readonly Row[]): number {
  // The header leaves room for the arrow of a sort. A label may be a whole sentence, so only its start counts.
  const heading = `${columnHeading({ name, label }).slice(0, name.length + 16)} ↓`;
  const texts = [heading, ...rows.slice(0, SAMPLE_ROWS).map((row) => cellText(row[name], type).slice(0, 80))];
  // A Chinese character is about two Latin ones wide.
  const characters = Math.max(6, ...texts.map((text) => text.replace(/[\u2e80-\uffef]/g, "..").length));
  return Math.min(Math.ceil(characters * CHARACTER_PX) + PADDING_PX, WIDEST_GUESS_PX);
}

/** A column is as wide as the reader dragged it, or else as the widest value seen in it so far. */
export function useRowTable(fields: readonly Field[], rows: Row[]): ReactTable<Features, Row> {
  const [{ widths }, setUrl] = useUrlState();
  const [guessed, setGuessed] = useState({ rows: [] as Row[], fields, widths: new Map<string, number>() });
  if (guessed.rows !== rows || guessed.fields !== fields) {
    const widest = (field: Field): number => Math.max(guessed.widths.get(field.name) ?? 0, guessWidth(field, rows));
    setGuessed({ rows, fields, widths: new Map(fields.map((field) => [field.name, widest(field)])) });
  }
  const columns = useMemo(
    () =>
      fields.map(({ name }): ColumnDef<Features, Row> => ({ id: name, size: guessed.widths.get(name), minSize: 48 })),
    [fields, guessed],
  );
  const columnSizing = useMemo((): ColumnSizingState => {
    const pairs = widths.map((entry) => /^(\d{1,4}):(.+)$/.exec(entry)).filter((pair) => pair !== null);
    return Object.fromEntries(pairs.map(([, pixels, name]) => [name, Number(pixels)]));
  }, [widths]);

  return useTable({
    features,
    columns,
    data: rows,
    columnResizeMode: "onChange",
    state: { columnSizing },
    onColumnSizingChange(update) {
      const next = Object.entries(functionalUpdate(update, columnSizing));
      const entries = next.map(([name, pixels]) => `${Math.max(Math.round(pixels), 0)}:${name}`);
      // A whole drag is one step in the history.
      void setUrl({ widths: entries }, { limitUrlUpdates: debounce(400) });
    },
  });
}
