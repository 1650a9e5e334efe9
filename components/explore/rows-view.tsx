"use client";

import { ArrowDownWideNarrow, ArrowUpNarrowWide, SearchX, X } from "lucide-react";
import { useTranslations } from "next-intl";
import { type ReactNode, useEffect, useEffectEvent, useRef, useState } from "react";
import { useApi } from "@/components/api";
import { Button } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/empty-state";
import { ErrorNotice } from "@/components/ui/notice";
import { Pagination } from "@/components/ui/pagination";
import { Skeleton, SkeletonRows } from "@/components/ui/skeleton";
import type { Sought } from "@/lib/core/filter/highlight";
import { MAX_PAGE_SIZE, type Row } from "@/lib/core/query/types";
import { ColumnChooser } from "./column-chooser";
import { JumpToMoment } from "./jump-to-moment";
import { parseRowLink, rowIds, rowLink } from "./row-link";
import { RowPanel } from "./row-panel";
import { RowTable } from "./row-table";
import { useScope } from "./scope";
import { fromTheTop, useUrlState } from "./url-state";
import { heldAnswer, useCounts } from "./use-counts";
import { useKeys } from "./use-keys";

const ROWS = "GET /datasets/:dataset/rows";
const NO_ROWS: Row[] = [];

interface RowsViewProps {
  sought: Map<string, Sought[]>;
  /** An error that the page already shows, which is not repeated here. */
  countError: unknown;
}

export function RowsView({ sought, countError }: RowsViewProps): ReactNode {
  const t = useTranslations("explore.rows");
  const { outline, selection, isFollowing } = useScope();
  const [url, setUrl] = useUrlState();
  const hasTime = outline.time !== null;
  const order = url.order ?? (hasTime ? "desc" : "asc");
  const [page, size] = [Math.max(url.page, 1), Math.min(Math.max(url.size, 1), MAX_PAGE_SIZE)];
  const request = { ...selection, order, sort: url.sortBy || undefined, size, total: "ifReady" as const };
  const query = useApi(ROWS, { ...request, page }, heldAnswer);
  const current = query.isPlaceholderData ? undefined : query.data;
  const total = useCounts().total ?? current?.total ?? undefined;
  // The next page is fetched while this one is read.
  useApi(
    ROWS,
    { ...request, page: page + 1 },
    { ...heldAnswer, enabled: Boolean(current) && !isFollowing && page * size < (total ?? 0) },
  );

  const rows = query.data?.rows ?? NO_ROWS;
  const top = (page - 1) * size;
  const listing = JSON.stringify([selection, order, url.sortBy]);
  /** The row that the keys have reached, as an offset among all matches. */
  const [cursor, setCursor] = useState({ listing, offset: -1 });
  /** The cursor is on its way to another page, where the open panel is to show its row. */
  const panelFollows = useRef(false);
  const ids = query.data ? rowIds(query.data) : [];
  const linkTo = (index: number): string => rowLink(ids[index]!, rows[index]!, outline.time);
  const linked = url.row === null ? undefined : parseRowLink(url.row);
  const opened = linked ? ids.indexOf(linked.id) : -1;
  const address = opened >= 0 ? parseRowLink(linkTo(opened)) : query.data && linked;
  const reached = cursor.listing === listing && current?.rows[cursor.offset - top] ? cursor.offset - top : -1;
  const marked = opened >= 0 ? opened : reached;

  function goTo(offset: number): void {
    if (offset < 0 || offset >= (total ?? top + rows.length)) return;
    const row = current?.rows[offset - top];
    setCursor({ listing, offset });
    panelFollows.current = !row && linked !== undefined;
    if (!row) void setUrl({ page: Math.floor(offset / size) + 1 });
    else if (linked) void setUrl({ row: linkTo(offset - top) }, { history: "replace" });
  }

  const followWithPanel = useEffectEvent(() => {
    if (panelFollows.current && linked) void setUrl({ row: linkTo(reached) }, { history: "replace" });
    panelFollows.current = false;
  });
  useEffect(() => void (reached >= 0 && followWithPanel()), [reached]);

  function open(index: number | null): void {
    const row = index === null ? null : linkTo(index);
    setCursor({ listing, offset: top + (index ?? marked) });
    void setUrl({ row }, { history: row && !linked ? "push" : "replace" });
  }

  useKeys({
    j: () => current && goTo(top + marked + 1),
    k: () => current && goTo(top + marked - 1),
    Escape: () => linked && open(null),
  });

  function body(): ReactNode {
    if (query.error) return !countError && <ErrorNotice error={query.error} onRetry={query.refetch} className="m-4" />;
    if (rows.length === 0) return current ? <NoMatches isPastEnd={page > 1} /> : <SkeletonRows rows={10} />;
    return <RowTable rows={rows} sought={sought} marked={marked} busy={!current && !isFollowing} onOpen={open} />;
  }

  return (
    <>
      <div className="absolute top-1 right-2 flex gap-1 max-sm:[&_span]:sr-only">
        {url.sortBy && (
          <Button size="sm" title={t("unsort")} onClick={() => setUrl({ sortBy: null, ...fromTheTop })}>
            <span>
              {t(url.sortBy.startsWith("-") ? "sorted.desc" : "sorted.asc", { column: url.sortBy.replace(/^-/, "") })}
            </span>
            <X className="size-3.5" />
          </Button>
        )}
        {hasTime && !url.sortBy && (
          <JumpToMoment order={order} onFound={(offset) => goTo(Math.min(offset, (total ?? Infinity) - 1))} />
        )}
        <Button
          variant="ghost"
          size="sm"
          onClick={() => setUrl({ order: order === "desc" ? "asc" : "desc", ...fromTheTop })}
        >
          {order === "desc" ? <ArrowDownWideNarrow /> : <ArrowUpNarrowWide />}
          <span>{t(`${hasTime ? "timeOrder" : outline.attached ? "keyOrder" : "fileOrder"}.${order}`)}</span>
        </Button>
        <ColumnChooser />
      </div>
      <div className="flex min-h-0 grow">
        <div className="flex min-w-0 grow flex-col">{body()}</div>
        {address && (
          <RowPanel
            address={address}
            listed={rows[opened]}
            sought={sought}
            order={order}
            size={size}
            onClose={() => open(null)}
          />
        )}
      </div>
      <footer className="shrink-0 border-t px-4 py-1.5">
        {total === undefined ? (
          <Skeleton className={countError ? "invisible h-7" : "my-1.5 w-40"} />
        ) : (
          <Pagination
            page={page}
            size={size}
            total={total}
            onPageChange={(next) => setUrl({ page: next, row: null })}
            onSizeChange={(next) => setUrl({ size: next, page: Math.floor(top / next) + 1 })}
          />
        )}
      </footer>
    </>
  );
}

function NoMatches({ isPastEnd }: { isPastEnd: boolean }): ReactNode {
  const t = useTranslations("explore.rows");
  const common = useTranslations("common");
  const { selection, setUrl } = useScope();
  if (isPastEnd) {
    return (
      <EmptyState icon={<SearchX />} title={common("pagination.pastEnd")}>
        <Button onClick={() => setUrl(fromTheTop)}>{t("firstPage")}</Button>
      </EmptyState>
    );
  }
  return (
    <EmptyState icon={<SearchX />} title={t("none")} description={selection.where && t("noneHint")}>
      {(selection.from || selection.to) && (
        <Button onClick={() => setUrl({ range: "all", from: null, to: null })}>{t("allTime")}</Button>
      )}
      {selection.where && <Button onClick={() => setUrl({ where: null })}>{t("clearFilter")}</Button>}
    </EmptyState>
  );
}
