"use client";

import { X } from "lucide-react";
import { useTranslations } from "next-intl";
import Link from "next/link";
import type { ReactNode } from "react";
import { useApi } from "@/components/api";
import { columnHeading } from "@/components/column-heading";
import { Button } from "@/components/ui/button";
import { cn } from "@/components/ui/cn";
import { CopyButton } from "@/components/ui/copy-button";
import { Callout, ErrorNotice } from "@/components/ui/notice";
import { SkeletonRows } from "@/components/ui/skeleton";
import type { Sought } from "@/lib/core/filter/highlight";
import type { Order, Row } from "@/lib/core/query/types";
import { NarrowButtons } from "./narrow-buttons";
import { type RowAddress, rowIds, rowLink } from "./row-link";
import { useScope } from "./scope";
import { useColumns } from "./use-columns";
import { heldAnswer } from "./use-counts";
import { cellText, Empty, Highlighted } from "./value";

interface RowPanelProps {
  address: RowAddress;
  /** The row, if it is on the page. A link may be opened after newer rows have moved it off. */
  listed: Row | undefined;
  sought: Map<string, Sought[]>;
  order: Order;
  size: number;
  onClose(): void;
}

function Origin({ importId, line }: { importId: number; line: number }): ReactNode {
  const t = useTranslations("explore.row");
  const file = useApi("GET /imports/:id", { id: importId }, { staleTime: Infinity }).data?.file;
  return (
    <>
      <Link href={`/imports/${importId}`} prefetch={false} className="truncate link">
        {file ?? t("import", { id: importId })}
      </Link>
      <span className="shrink-0 text-muted">· {t("line", { line })}</span>
    </>
  );
}

/** One whole row, where it came from, and what happened around it whatever the filter. */
export function RowPanel({ address, listed, sought, order, size, onClose }: RowPanelProps): ReactNode {
  const t = useTranslations("explore.row");
  const common = useTranslations("common");
  const { outline, selection, setUrl } = useScope();
  const { shown } = useColumns();
  const version = { dataset: selection.dataset, at: selection.at, epoch: selection.epoch };
  const { id, time } = address;
  const [importId, line] = id.split("-").map(Number);
  const around = useApi(
    "GET /datasets/:dataset/neighbours",
    { ...version, order, time, ...(outline.attached ? { id } : { import: importId, row: line }) },
    heldAnswer,
  );
  const ids = around.data ? rowIds(around.data) : [];
  const row = listed ?? around.data?.rows[ids.indexOf(id)];

  function showUnfiltered(link: string, offset: number): void {
    const everything = { where: null, import: null, from: null, to: null, range: "all" as const };
    void setUrl({ ...everything, sortBy: null, page: Math.floor(offset / size) + 1, row: link });
  }

  return (
    <section
      aria-label={t("title")}
      className="z-30 flex shrink-0 animate-appear flex-col bg-surface max-lg:fixed max-lg:inset-0 lg:w-[min(28rem,50%)] lg:border-l"
    >
      <header className="flex min-h-8 shrink-0 items-center gap-1 border-b bg-sunken pr-1 pl-4 text-xs max-lg:py-2">
        <div className="mr-auto flex min-w-0 gap-1">
          {row?._import === undefined ? t("title") : <Origin importId={row._import} line={row._row!} />}
        </div>
        {row && (
          <CopyButton variant="ghost" size="sm" text={JSON.stringify(row, null, 2)}>
            JSON
          </CopyButton>
        )}
        <Button variant="ghost" size="icon" className="size-7" aria-label={common("close")} onClick={onClose}>
          <X />
        </Button>
      </header>
      <div className="relative overflow-y-auto pb-3 text-xs">
        {!row && around.isSuccess && !around.isPlaceholderData && (
          <Callout tone="warn" className="m-4">
            {t("gone")}
          </Callout>
        )}
        <dl>
          {row &&
            outline.columns.map(({ name, label }) => (
              <div key={name} className="group relative flex gap-3 border-b px-4 py-1.5">
                <dt className="w-24 shrink-0 wrap-anywhere break-keep text-muted">{columnHeading({ name, label })}</dt>
                <dd className="min-w-0 font-mono whitespace-pre-wrap wrap-anywhere">
                  {row[name] === null ? <Empty /> : <Highlighted text={String(row[name])} sought={sought.get(name)} />}
                  <NarrowButtons
                    column={name}
                    value={row[name] ?? null}
                    className="absolute top-px right-2 opacity-0 group-focus-within:opacity-100 group-hover:opacity-100 pointer-coarse:opacity-100"
                  />
                </dd>
              </div>
            ))}
        </dl>
        <h2 className="px-4 pt-3 text-sm font-semibold">
          {t(outline.time === null ? (outline.attached ? "aroundInTable" : "aroundInFile") : "around")}
        </h2>
        <p className="px-4 pb-1.5 text-muted">{t("aroundHint")}</p>
        <ErrorNotice error={around.error} onRetry={around.refetch} className="mx-4" />
        {around.isPending && <SkeletonRows rows={4} />}
        <ol aria-busy={around.isPlaceholderData}>
          {around.data?.rows.map((neighbour, index) => (
            <li key={index}>
              <button
                type="button"
                aria-current={ids[index] === id}
                className={cn(
                  "block h-6 w-full truncate px-4 text-left font-mono -outline-offset-2",
                  ids[index] === id ? "bg-accent-soft" : "hover:bg-sunken",
                )}
                onClick={() =>
                  showUnfiltered(rowLink(ids[index]!, neighbour, outline.time), around.data.offset + index)
                }
              >
                {shown.slice(0, 12).map(({ name, type }) => {
                  const text = cellText(neighbour[name], type).slice(0, 80);
                  const isTime = name === outline.time && type === "timestamp";
                  return (
                    <span key={name} className={cn("mr-2", isTime && "text-muted")}>
                      {isTime ? text.slice(11) : text}
                    </span>
                  );
                })}
              </button>
            </li>
          ))}
        </ol>
      </div>
    </section>
  );
}
