"use client";

import { keepPreviousData } from "@tanstack/react-query";
import { ListChecks } from "lucide-react";
import { useTranslations } from "next-intl";
import { parseAsInteger, parseAsString, parseAsStringLiteral, useQueryStates } from "nuqs";
import type { ReactNode } from "react";
import { useApi } from "@/components/api";
import { useCallerName } from "@/components/people/caller-name";
import { EmptyState } from "@/components/ui/empty-state";
import { Duration, Time } from "@/components/ui/format";
import { NoticeText, RemedyButtons } from "@/components/ui/notice";
import { PageHeader } from "@/components/ui/page-header";
import { ListCard } from "@/components/ui/list-card";
import { Td, Tr } from "@/components/ui/table";
import { useRemedyLinks } from "@/components/use-remedy-links";
import { isFinished } from "@/lib/runtime/jobs/job";
import type { JobView } from "@/lib/runtime/jobs/job-view";
import { DismissFailureButton } from "./failure-actions";
import { FilterSelect } from "./filter-select";
import { JobButtons } from "./job-buttons";
import { StateBadge } from "./state-badge";
import { refreshMs, tookMs, useKindName } from "./work";
import { WorkStatus } from "./work-status";

const size = 25;
const states = ["queued", "running", "done", "failed", "cancelled"] as const;
const parameters = { state: parseAsStringLiteral(states), dataset: parseAsString, page: parseAsInteger.withDefault(1) };

function JobRow({ job }: { job: JobView }): ReactNode {
  const kindName = useKindName();
  const who = useCallerName();
  const links = useRemedyLinks(job.dataset);
  const took = tookMs(job);
  return (
    <Tr>
      <Td className="whitespace-nowrap">
        <span className="font-medium">{kindName(job.kind)}</span>
        <span className="block text-xs text-muted">{[`#${job.id}`, job.dataset].filter(Boolean).join(" · ")}</span>
      </Td>
      <Td className="w-1/2 min-w-64">
        <div className="flex items-center gap-2">
          <StateBadge work={job} />
          {job.error ? (
            <div className="text-xs wrap-anywhere">
              <NoticeText notice={job.error} />
              {!job.resolved && <RemedyButtons remedies={job.error.remedies} onRemedy={links} />}
            </div>
          ) : (
            <WorkStatus work={job} />
          )}
        </div>
      </Td>
      <Td numeric className="text-muted">
        {took !== undefined && <Duration ms={took} />}
      </Td>
      <Td className="max-w-40">
        <Time relative value={job.createdAt} />
        <span className="block truncate text-xs text-muted">{who(job.startedBy)}</span>
      </Td>
      <Td numeric>
        <div className="flex justify-end gap-2">
          <DismissFailureButton work={job} size="sm" variant="ghost" />
          <JobButtons job={job} />
        </div>
      </Td>
    </Tr>
  );
}

export function JobBoard(): ReactNode {
  const t = useTranslations("monitor");
  const common = useTranslations("common");
  const [{ state, dataset, page }, set] = useQueryStates(parameters, { history: "push" });
  const datasets = useApi("GET /datasets").data?.datasets.map(({ name }) => name) ?? [];
  const board = useApi(
    "GET /jobs",
    { state: state ?? undefined, dataset: dataset ?? undefined, page, size },
    {
      placeholderData: keepPreviousData,
      refetchInterval: ({ state: { data } }) => refreshMs(!data?.jobs.every(isFinished)),
    },
  );

  const filters = (
    <>
      <FilterSelect
        label={t("dataset")}
        all={t("board.allDatasets")}
        value={dataset}
        options={datasets}
        onChange={(next) => set({ dataset: next, page: 1 })}
      />
      <FilterSelect
        label={t("columns.state")}
        all={t("jobs.allStates")}
        value={state}
        options={states}
        nameOf={(option) => t(`states.${option}`)}
        onChange={(next) => set({ state: next as typeof state, page: 1 })}
      />
    </>
  );
  return (
    <>
      <PageHeader
        title={t("jobs.title")}
        description={t("jobs.description")}
        back={{ href: "/imports", label: t("board.title") }}
        actions={filters}
      />
      <ListCard
        label={t("jobs.title")}
        headings={[
          t("jobs.work"),
          t("columns.state"),
          { numeric: t("columns.time") },
          t("columns.started"),
          { numeric: common("actions") },
        ]}
        query={board}
        paging={{ page, size, onPageChange: (next) => set({ page: next }) }}
        empty={<EmptyState icon={<ListChecks />} title={t("jobs.empty")} />}
        rows={({ jobs }) => jobs.map((job) => <JobRow key={job.id} job={job} />)}
      />
    </>
  );
}
