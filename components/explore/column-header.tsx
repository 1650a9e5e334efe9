"use client";

import type { Header } from "@tanstack/react-table";
import { ArrowDown, ArrowUp } from "lucide-react";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { columnHeading } from "@/components/column-heading";
import { cn } from "@/components/ui/cn";
import { Th } from "@/components/ui/table";
import type { Field } from "@/lib/core/query/fields";
import type { Row } from "@/lib/core/query/types";
import { isNumeric } from "@/lib/core/values/types";
import { fromTheTop, useUrlState } from "./url-state";
import type { Features } from "./use-row-table";

const DRAGGED_COLUMN = "application/x-millrace-column";
const ARROW_PX: Record<string, number> = { ArrowLeft: -24, ArrowRight: 24 };

interface ColumnHeaderProps {
  field: Field;
  header: Header<Features, Row>;
  width: number;
  onResize(width: number): void;
  onDrop(column: string): void;
}

/** A click sorts by the column: up, down, and then not at all. Its name is dragged to move it, and its edge to resize it. */
export function ColumnHeader({ field, header, width, onResize, onDrop }: ColumnHeaderProps): ReactNode {
  const t = useTranslations("explore.columns");
  const [{ sortBy }, setUrl] = useUrlState();
  const sorted = sortBy === field.name ? "ascending" : sortBy === `-${field.name}` ? "descending" : undefined;
  const next = sorted === "descending" ? null : sorted ? `-${field.name}` : field.name;
  return (
    <Th
      aria-sort={sorted}
      numeric={isNumeric(field.type)}
      style={{ width }}
      className="px-2"
      onDragOver={(event) => event.dataTransfer.types.includes(DRAGGED_COLUMN) && event.preventDefault()}
      onDrop={(event) => onDrop(event.dataTransfer.getData(DRAGGED_COLUMN))}
    >
      <button
        type="button"
        draggable
        title={t("sort", { column: field.label })}
        className={cn("inline-flex max-w-full items-center gap-0.5 align-middle hover:text-ink", sorted && "text-ink")}
        onClick={() => setUrl({ sortBy: next, ...fromTheTop })}
        onDragStart={(event) => event.dataTransfer.setData(DRAGGED_COLUMN, field.name)}
      >
        <span className="truncate">{columnHeading(field)}</span>
        {sorted === "ascending" && <ArrowUp className="size-3 shrink-0" />}
        {sorted === "descending" && <ArrowDown className="size-3 shrink-0" />}
      </button>
      <button
        type="button"
        aria-label={t("resize", { column: field.name })}
        className="absolute inset-y-1.5 right-0 w-2.5 cursor-col-resize! touch-none border-r border-line-strong hover:border-r-2 hover:border-accent"
        onMouseDown={header.getResizeHandler()}
        onTouchStart={header.getResizeHandler()}
        onKeyDown={(event) => {
          const step = ARROW_PX[event.key];
          if (!step) return;
          event.preventDefault();
          onResize(width + step);
        }}
      />
    </Th>
  );
}
