"use client";

import { useTranslations } from "next-intl";
import Link from "next/link";
import type { ReactNode } from "react";
import { useCallerName } from "@/components/people/caller-name";
import { Bytes, Count, Duration, Time, useFormat } from "@/components/ui/format";
import type { Heading } from "@/components/ui/list-table";
import { Td, Tr } from "@/components/ui/table";
import type { ImportView } from "@/lib/features/imports/import-view";
import { ReopenButton } from "./failure-actions";
import { StateBadge } from "./state-badge";
import { rateOf, tookMs } from "./work";
import { WorkStatus } from "./work-status";

export function useImportHeadings(): Heading[] {
  const t = useTranslations("monitor.columns");
  const numeric = ["rows", "rejected", "pace", "time"].map((name) => ({ numeric: t(name) }));
  return [t("file"), t("state"), ...numeric, t("started")];
}

/** `standsFor` counts the imports of a following source, of which this is the latest. */
export function ImportRow({ view, standsFor = 1 }: { view: ImportView; standsFor?: number }): ReactNode {
  const sources = useTranslations("sources");
  const t = useTranslations("monitor");
  const who = useCallerName();
  const format = useFormat();
  const { id, file, dataset, bytes, state, counts, progress } = view;
  const running = state === "running";
  const published = state === "done" || state === "undone";
  const [rows, rejected] = published ? [counts.read, counts.rejected] : [progress?.rows, progress?.rejected];
  const rate = rateOf(view);
  const took = tookMs(view);
  const left = running ? (progress?.secondsLeft ?? null) : null;
  return (
    <Tr>
      <Td className="max-w-72">
        <Link
          href={`/imports/${id}`}
          prefetch={false}
          title={file}
          className="block truncate font-medium text-accent hover:underline"
        >
          {file}
        </Link>
        <span className="block truncate text-xs text-muted">
          #{id} · {dataset} · <Bytes value={bytes} />
        </span>
        {standsFor > 1 && (
          <Link
            href={`/imports?${new URLSearchParams({ source: view.source! })}`}
            prefetch={false}
            className="link text-xs"
          >
            {sources("latestOfFollowed", { count: standsFor })}
          </Link>
        )}
      </Td>
      <Td className="w-[36%] min-w-64">
        <div className="flex items-center gap-2">
          <StateBadge work={view} />
          <WorkStatus work={view} />
        </div>
        {view.resolved === false && <ReopenButton work={view} size="sm" className="mt-1" />}
      </Td>
      <Td numeric>{(running || published) && <Count value={rows ?? 0} />}</Td>
      <Td numeric className={view.openRejects === 0 || view.resolved ? "text-muted" : "text-warn"}>
        {rejected ? <Count value={rejected} /> : null}
      </Td>
      <Td numeric className="text-muted">
        {(running || published) && rate ? <Count value={rate} /> : null}
      </Td>
      <Td numeric className="text-muted">
        {left === null
          ? took !== undefined && <Duration ms={took} />
          : t("left", { time: format.duration(Math.max(left, 1) * 1000) })}
      </Td>
      <Td className="max-w-40">
        <Time relative value={view.createdAt} />
        <span className="block truncate text-xs text-muted">{view.source ?? who(view.startedBy)}</span>
      </Td>
    </Tr>
  );
}
