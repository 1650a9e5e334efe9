"use client";

import { Minus, Plus } from "lucide-react";
import { useTranslations } from "next-intl";
import { Fragment, type ReactNode } from "react";
import { cn } from "@/components/ui/cn";
import type { ColumnType } from "@/lib/columns/types";
import { placesOf } from "@/lib/explore/filter/highlight";
import type { Cell, Row } from "@/lib/explore/types";
import { useScope } from "./scope";

/** A longer value would not leave room in a filter. */
const MAX_FILTERED_LENGTH = 1000;

export const rowId = (row: Row): string => `${row._import}-${row._row}`;

/** Times lose their offset, since the zone is named above the table. */
export function cellText(value: Cell | undefined, type: ColumnType): string {
  const text = String(value ?? "");
  return type === "timestamp" ? text.replace("T", " ").replace(/(Z|[+-]\d\d:\d\d(:\d\d)?)$/, "") : text;
}

export function rangeText(from: string, to: string): string {
  const isOneDay = to.length > 11 && to.slice(0, 11) === from.slice(0, 11);
  return from === to ? from : `${from} – ${isOneDay ? to.slice(11) : to}`;
}

export function Highlighted({ text, sought }: { text: string; sought?: readonly string[] }): ReactNode {
  const places = sought ? placesOf(text, sought) : [];
  return (
    <>
      {places.map(({ start, end }, index) => (
        <Fragment key={start}>
          {text.slice(places[index - 1]?.end, start)}
          <mark className="rounded-xs bg-chart-2/35 text-ink">{text.slice(start, end)}</mark>
        </Fragment>
      ))}
      {text.slice(places.at(-1)?.end)}
    </>
  );
}

export function Empty(): ReactNode {
  return <span className="font-sans text-muted italic">{useTranslations("explore")("empty")}</span>;
}

/** The two ways to filter by a value. */
export function useNarrowings(
  column: string,
  value: Cell,
): Array<{ include: boolean; label: string; apply(this: void): void }> {
  const t = useTranslations("explore");
  const { narrow } = useScope();
  const text = String(value ?? t("empty"));
  return (text.length > MAX_FILTERED_LENGTH ? [] : [true, false]).map((include) => ({
    include,
    label: t(include ? "include" : "exclude", { column, value: text.slice(0, 60) }),
    apply: () => narrow(column, value, include),
  }));
}

interface NarrowButtonsProps {
  column: string;
  value: Cell;
  className?: string;
}

export function NarrowButtons({ column, value, className }: NarrowButtonsProps): ReactNode {
  return (
    <span className={cn("flex shrink-0 rounded-md border bg-surface shadow-card empty:hidden", className)}>
      {useNarrowings(column, value).map(({ include, label, apply }) => (
        <button
          key={label}
          type="button"
          aria-label={label}
          title={label}
          className="grid size-6 place-items-center rounded-md text-muted hover:bg-accent-soft hover:text-accent"
          onClick={apply}
        >
          {include ? <Plus className="size-3.5" /> : <Minus className="size-3.5" />}
        </button>
      ))}
    </span>
  );
}
