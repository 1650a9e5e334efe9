"use client";

import { useMemo } from "react";
import type { Field } from "@/lib/core/query/fields";
import { useScope } from "./scope";
import { useUrlState } from "./url-state";

interface Columns {
  /** In the reader's order. Unless they chose one, the time comes first. */
  shown: Field[];
  choose(names: string[] | null): void;
  move(name: string, to: number): void;
}

export function useColumns(): Columns {
  const { outline } = useScope();
  const [{ columns: chosen }, setUrl] = useUrlState();
  const shown = useMemo(() => {
    const { columns, time } = outline;
    const known = [...new Set(chosen)].flatMap((name) => columns.filter((column) => column.name === name));
    return known.length > 0 ? known : columns.toSorted((a, b) => Number(b.name === time) - Number(a.name === time));
  }, [outline, chosen]);
  const choose = (names: string[] | null): void =>
    void setUrl(names ? { columns: names } : { columns: null, widths: null });
  return {
    shown,
    choose,
    move: (name, to) =>
      choose(shown.flatMap((column) => (column.name === name ? [] : column.name)).toSpliced(to, 0, name)),
  };
}
