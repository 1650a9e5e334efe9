"use client";

import { useVirtualizer } from "@tanstack/react-virtual";
import { ChevronRight } from "lucide-react";
import { useTranslations } from "next-intl";
import { memo, useCallback, useEffect, useLayoutEffect, useMemo, useRef, useState, type ReactNode } from "react";
import { cn } from "@/components/ui/cn";
import { Th } from "@/components/ui/table";
import { isNumeric } from "@/lib/columns/types";
import type { Field } from "@/lib/explore/columns";
import type { Row } from "@/lib/explore/types";
import { ColumnHeader } from "./column-header";
import { useColumns } from "./use-columns";
import { useRowTable } from "./use-row-table";
import { cellText, Highlighted, NarrowButtons } from "./value";

const [ROW_PX, HEADER_PX, GUTTER_PX] = [28, 32, 32];
/** A cell shows one line; the side panel shows the rest. */
const FOLDED_LENGTH = 400;

interface RowTableProps {
  rows: Row[];
  sought: Map<string, string[]>;
  /** The index of the row that is open or that the keys have reached, or -1. */
  marked: number;
  /** These rows are about to be replaced. */
  busy: boolean;
  onOpen(index: number): void;
}

/** Draws only the rows and columns in view, so that 1,000 rows of 200 columns cost what a screenful does. */
export function RowTable({ rows, sought, marked, busy, onOpen }: RowTableProps): ReactNode {
  const t = useTranslations("explore.rows");
  const { shown, move } = useColumns();
  const table = useRowTable(shown, rows);
  const headers = table.getFlatHeaders();
  const models = table.getRowModel().rows;
  const widths = headers.map((header) => header.getSize());
  const frame = useRef<HTMLDivElement>(null);
  // oxlint-disable-next-line react/incompatible-library -- its functions are not passed to anything memoised
  const down = useVirtualizer({
    count: rows.length,
    getScrollElement: () => frame.current,
    estimateSize: () => ROW_PX,
    paddingStart: HEADER_PX,
    scrollPaddingStart: HEADER_PX,
    overscan: 10,
  });
  const across = useVirtualizer({
    horizontal: true,
    count: shown.length,
    getScrollElement: () => frame.current,
    estimateSize: (index) => widths[index] ?? 0,
    overscan: 4,
  });
  const widthsKey = widths.join();
  useLayoutEffect(() => void across.measure(), [across, widthsKey]);
  useLayoutEffect(() => void frame.current?.scrollTo({ top: 0 }), [rows]);
  useEffect(() => {
    if (marked >= 0) down.scrollToIndex(marked);
  }, [down, marked, rows]);

  const [lines, columns] = [down.getVirtualItems(), across.getVirtualItems()];
  const [first, end] = [columns[0]?.index ?? 0, (columns.at(-1)?.index ?? -1) + 1];
  const fields = useMemo(() => shown.slice(first, end), [shown, first, end]);
  const latestOnOpen = useRef(onOpen);
  useLayoutEffect(() => void (latestOnOpen.current = onOpen));
  const open = useCallback((index: number) => latestOnOpen.current(index), []);

  return (
    <div ref={frame} className="relative min-h-0 grow overflow-auto max-lg:h-[70dvh]">
      <table
        aria-label={t("table")}
        aria-rowcount={rows.length + 1}
        aria-busy={busy}
        className="min-w-full table-fixed border-separate border-spacing-0"
        style={{ width: table.getTotalSize() + GUTTER_PX }}
      >
        <thead>
          <tr aria-rowindex={1}>
            <Th style={{ width: GUTTER_PX + (columns[0]?.start ?? 0) }} className="px-0 first:pl-0">
              <span className="sr-only">{t("details")}</span>
            </Th>
            {fields.map((field, index) => (
              <ColumnHeader
                key={field.name}
                field={field}
                header={headers[first + index]!}
                width={widths[first + index]!}
                onResize={(width) => table.setColumnSizing((sizes) => ({ ...sizes, [field.name]: width }))}
                onDrop={(name) => move(name, first + index)}
              />
            ))}
            <td aria-hidden className="sticky top-0 z-10 border-b bg-sunken" />
          </tr>
        </thead>
        <tbody className={cn("font-mono text-xs", busy && "opacity-60 transition-opacity delay-150")}>
          <tr aria-hidden style={{ height: (lines[0]?.index ?? 0) * ROW_PX }} />
          {lines.map(({ index }) => (
            <Line
              key={index}
              row={models[index]!.original}
              index={index}
              fields={fields}
              sought={sought}
              isMarked={index === marked}
              onOpen={open}
            />
          ))}
          <tr aria-hidden style={{ height: (rows.length - 1 - (lines.at(-1)?.index ?? -1)) * ROW_PX }} />
        </tbody>
      </table>
    </div>
  );
}

interface LineProps extends Pick<RowTableProps, "sought" | "onOpen"> {
  row: Row;
  index: number;
  fields: Field[];
  isMarked: boolean;
}

const Line = memo(function Line({ row, index, fields, sought, isMarked, onOpen }: LineProps): ReactNode {
  const t = useTranslations("explore.rows");
  const [hovered, setHovered] = useState<string>();
  const opener = useRef<HTMLButtonElement>(null);
  useEffect(() => {
    const isTyping = document.activeElement?.matches("input");
    if (isMarked && !isTyping) opener.current?.focus({ preventScroll: true });
  }, [isMarked]);
  return (
    <tr
      aria-rowindex={index + 2}
      aria-current={isMarked || undefined}
      className={cn("h-7 cursor-pointer *:border-b", isMarked ? "bg-accent-soft" : "hover:bg-sunken/70")}
      // Dragging over text selects it for copying, and opens nothing.
      onClick={(event) => (event.detail === 0 || getSelection()?.isCollapsed) && onOpen(index)}
      onMouseLeave={() => setHovered(undefined)}
    >
      <td className="p-0">
        <button
          ref={opener}
          type="button"
          aria-label={t("open", { number: index + 1 })}
          className="ml-1.5 grid size-6 place-items-center rounded-md text-muted -outline-offset-2"
        >
          <ChevronRight className="size-3.5" />
        </button>
      </td>
      {fields.map(({ name, type }) => (
        <td
          key={name}
          className={cn("relative truncate px-3 py-0", isNumeric(type) && "text-right")}
          onPointerEnter={(event) => event.pointerType === "mouse" && setHovered(name)}
        >
          <Highlighted text={cellText(row[name], type).slice(0, FOLDED_LENGTH)} sought={sought.get(name)} />
          {hovered === name && (
            <NarrowButtons
              column={name}
              value={row[name] ?? null}
              className={cn("absolute top-0", isNumeric(type) ? "left-0" : "right-0")}
            />
          )}
        </td>
      ))}
      <td aria-hidden />
    </tr>
  );
});
