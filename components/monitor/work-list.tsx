"use client";

import { useTranslations } from "next-intl";
import Link from "next/link";
import type { ReactNode } from "react";
import { Card } from "@/components/ui/card";
import { Time } from "@/components/ui/format";
import type { Work } from "@/lib/features/admin/monitor/overview";
import { DismissFailureButton, ReopenButton } from "./failure-actions";
import { StateBadge } from "./state-badge";
import { isImport, useKindName } from "./work";
import { WorkStatus } from "./work-status";

function WorkItem({ work }: { work: Work }): ReactNode {
  const t = useTranslations("monitor.overview");
  const kindName = useKindName();
  const [href, name] = isImport(work)
    ? [`/imports/${work.id}`, work.file]
    : [`/imports/jobs?${new URLSearchParams({ dataset: work.dataset ?? "" })}`, kindName(work.kind)];
  return (
    <li className="flex flex-col gap-1 px-4 py-2">
      <div className="flex flex-wrap items-center gap-x-2">
        <StateBadge work={work} />
        <Link href={href} prefetch={false} className="max-w-64 truncate font-medium text-accent hover:underline">
          {name}
        </Link>
        <span className="grow text-muted">
          {work.dataset}
          {isImport(work) && work.state === "done" && ` · ${t("rows", { rows: work.counts.read })}`}
        </span>
        <Time relative value={work.finishedAt ?? work.createdAt} className="text-xs text-muted" />
      </div>
      <WorkStatus work={work} />
      {work.resolved === false && (
        <div className="flex gap-2 empty:hidden">
          <ReopenButton work={work} size="sm" />
          <DismissFailureButton work={work} size="sm" variant="ghost" />
        </div>
      )}
    </li>
  );
}

interface WorkListProps {
  title: string;
  items: Work[];
  /** The words for an empty list. */
  empty?: string;
  /** The page with the full list. */
  href: string;
}

export function WorkList({ title, items, empty, href }: WorkListProps): ReactNode {
  const t = useTranslations("monitor.overview");
  const more = items.length > 0 && (
    <Link href={href} prefetch={false} className="link">
      {t("seeAll")}
    </Link>
  );
  return (
    <Card flush title={title} actions={more}>
      {items.length === 0 ? (
        <p className="px-4 py-3 text-muted">{empty}</p>
      ) : (
        <ul className="divide-y">
          {items.map((work) => (
            <WorkItem key={work.id} work={work} />
          ))}
        </ul>
      )}
    </Card>
  );
}
