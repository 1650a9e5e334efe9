"use client";

import { Play } from "lucide-react";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { useApi, useApiMutation } from "@/components/api";
import { StateBadge } from "@/components/monitor/state-badge";
import { refreshMs } from "@/components/monitor/work";
import { useHasRole } from "@/components/shell/caller";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { Confirm } from "@/components/ui/confirm";
import { Time } from "@/components/ui/format";
import { ErrorNotice } from "@/components/ui/notice";
import { Progress } from "@/components/ui/progress";
import { useToast } from "@/components/ui/toast";
import type { EnrichView } from "@/lib/features/lookups/routes";
import { isFinished } from "@/lib/runtime/jobs/job";

function JobStatus({ job, outdated }: { job: EnrichView; outdated: boolean }): ReactNode {
  const t = useTranslations("lookups.pass");
  const { columns = [], done = 0, total = 0, asked = 0, notFound = 0 } = job.progress ?? {};
  if (outdated && job.error) return <p className="text-muted">{t("outdated")}</p>;
  return (
    <>
      <p className="flex flex-wrap items-center gap-2">
        <StateBadge work={job} />
        {job.state === "running" && total > 0 && (
          <span>{t("progress", { columns: columns.join(", "), done, total })}</span>
        )}
        <span>{t("asked", { asked, notFound })}</span>
        {job.finishedAt && <Time relative value={job.finishedAt} className="text-muted" />}
      </p>
      {!isFinished(job) && <Progress active label={t("title")} value={total > 0 ? done / total : undefined} />}
      <ErrorNotice error={job.error} />
      <ErrorNotice tone="warn" error={job.heldUpBy} />
    </>
  );
}

export function PassCard({ dataset }: { dataset: string }): ReactNode {
  const t = useTranslations("lookups.pass");
  const [mayRun, toast] = [useHasRole("operator"), useToast()];
  const query = useApi(
    "GET /datasets/:dataset/enrich",
    { dataset },
    { refetchInterval: ({ state: { data } }) => refreshMs(Boolean(data?.job && !isFinished(data.job))) },
  );
  const start = useApiMutation("POST /datasets/:dataset/enrich");
  const stop = useApiMutation("DELETE /datasets/:dataset/enrich");
  const job = query.data?.job;
  const actions =
    job && !isFinished(job) ? (
      <Button size="sm" busy={stop.isPending} onClick={() => stop.mutate({ dataset }, { onError: toast.error })}>
        {t("stop")}
      </Button>
    ) : (
      <>
        <Confirm
          trigger={<Button size="sm">{t("afresh")}</Button>}
          title={t("afreshTitle")}
          description={t("afreshDescription")}
          confirmLabel={t("afresh")}
          onConfirm={() => start.mutateAsync({ dataset, afresh: true })}
        />
        <Button
          size="sm"
          variant="primary"
          busy={start.isPending}
          onClick={() => start.mutate({ dataset }, { onError: toast.error })}
        >
          <Play />
          {t("start")}
        </Button>
      </>
    );
  return (
    <Card title={t("title")} description={t("description")} actions={mayRun && actions}>
      <ErrorNotice error={query.error} />
      {job ? <JobStatus job={job} outdated={query.data!.outdated} /> : <p className="text-muted">{t("never")}</p>}
    </Card>
  );
}
