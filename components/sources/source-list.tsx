"use client";

import { FolderSync, Plus } from "lucide-react";
import { useTranslations } from "next-intl";
import Link from "next/link";
import type { ReactNode } from "react";
import { useApi } from "@/components/api";
import { sourceHref } from "@/components/hrefs";
import { useHasRole } from "@/components/shell/caller";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { Count, Time } from "@/components/ui/format";
import { ListTable } from "@/components/ui/list-table";
import { ErrorNotice, NoticeText } from "@/components/ui/notice";
import { PageHeader } from "@/components/ui/page-header";
import { Td, Tr } from "@/components/ui/table";
import type { SourceView } from "@/lib/features/sources/views";
import { unescaped } from "./form-values";
import { HealthBadge } from "./health-badge";
import { ScheduleWords } from "./schedule-words";
import { SourceDialog } from "./source-form";

function SourceRow({ source: { name, url, dataset, schedule, status } }: { source: SourceView }): ReactNode {
  const reason = status.heldUpBy ?? status.error ?? status.failedFiles[0]?.error;
  return (
    <Tr>
      <Td>
        <Link className="link font-medium" href={sourceHref(name)}>
          {name}
        </Link>
        <p className="max-w-xs truncate font-mono text-xs text-muted">{unescaped(url)}</p>
      </Td>
      <Td>
        <HealthBadge status={status} />
        {reason && (
          <p className="mt-1 line-clamp-2 max-w-xs text-xs text-muted">
            <NoticeText notice={reason} />
          </p>
        )}
      </Td>
      <Td>{dataset}</Td>
      <Td>
        <ScheduleWords cron={schedule} />
      </Td>
      <Td>{status.lastFileAt ? <Time relative value={status.lastFileAt} /> : "–"}</Td>
      <Td>{status.nextPollAt ? <Time relative value={status.nextPollAt} /> : "–"}</Td>
      <Td numeric>
        <Count value={status.waiting} />
      </Td>
    </Tr>
  );
}

export function SourceList({ initial }: { initial: SourceView[] }): ReactNode {
  const t = useTranslations("sources");
  const { data, error } = useApi("GET /sources", {}, { refetchInterval: 3000 });
  const sources = data?.sources ?? initial;
  const add = (
    <Button variant="primary">
      <Plus />
      {t("add")}
    </Button>
  );
  return (
    <>
      <PageHeader
        title={t("title")}
        description={t("description")}
        actions={useHasRole("admin") && <SourceDialog trigger={add} />}
      />
      <ErrorNotice error={error} />
      <Card flush>
        {sources.length === 0 ? (
          <EmptyState icon={<FolderSync />} title={t("emptyTitle")} description={t("emptyText")} />
        ) : (
          <ListTable
            label={t("title")}
            headings={[
              ...["source", "state", "dataset", "schedule", "lastFile", "nextPoll"].map((column) =>
                t(`columns.${column}`),
              ),
              { numeric: t("columns.waiting") },
            ]}
          >
            {sources.map((source) => (
              <SourceRow key={source.name} source={source} />
            ))}
          </ListTable>
        )}
      </Card>
    </>
  );
}
