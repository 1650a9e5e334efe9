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

interface NarrowButtonsProps {
  column: string;
  value: Cell;
  className?: string;
}

export function NarrowButtons({ column, value, className }: NarrowButtonsProps): ReactNode {
  const t = useTranslations("explore");
  const { narrow } = useScope();
  if (String(value).length > MAX_FILTERED_LENGTH) return null;
  return (
    <span className={cn("flex shrink-0 rounded-md border bg-surface shadow-card", className)}>
      {[true, false].map((include) => {
        const label = t(include ? "include" : "exclude", { column, value: String(value ?? t("empty")).slice(0, 60) });
        return (
          <button
            key={String(include)}
            type="button"
            aria-label={label}
            title={label}
            className="grid size-6 place-items-center rounded-md text-muted hover:bg-accent-soft hover:text-accent"
            onClick={(event) => {
              event.stopPropagation();
              narrow(column, value, include);
            }}
          >
            {include ? <Plus className="size-3.5" /> : <Minus className="size-3.5" />}
          </button>
        );
      })}
    </span>
  );
}
