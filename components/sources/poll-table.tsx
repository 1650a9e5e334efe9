"use client";

import { keepPreviousData } from "@tanstack/react-query";
import { History } from "lucide-react";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { useApi } from "@/components/api";
import { useCallerName } from "@/components/people/caller-name";
import { Badge } from "@/components/ui/badge";
import { EmptyState } from "@/components/ui/empty-state";
import { Duration, Time } from "@/components/ui/format";
import { NoticeText } from "@/components/ui/notice";
import { ListCard } from "@/components/ui/list-card";
import type { Paging } from "@/components/ui/pagination";
import { Td, Tr } from "@/components/ui/table";
import type { Tone } from "@/components/ui/tone";
import { FILES_FAILED } from "@/lib/features/sources/errors";
import { SCHEDULE } from "@/lib/features/sources/states";
import type { PollView } from "@/lib/features/sources/views";
import { FailedFiles } from "./failed-files";

const tones: Record<string, Tone> = { done: "ok", failed: "danger", running: "accent" };

function Outcome({ poll: { state, tally, failedFiles, error } }: { poll: PollView }): ReactNode {
  const t = useTranslations("sources.tally");
  if (state === "skipped") return t("skipped");
  const parts = (["imported", "repeated", "failed", "waiting"] as const).flatMap((kind) =>
    tally?.[kind] ? t(kind, { count: tally[kind] }) : [],
  );
  const saidByFiles = error?.code === FILES_FAILED || failedFiles.some((file) => file.error.message === error?.message);
  return (
    <>
      <p className={parts.length > 0 ? "text-ink" : undefined}>
        {parts.join(" · ") || (state === "done" && t("nothing"))}
      </p>
      {error && !saidByFiles && <NoticeText notice={error} />}
      <FailedFiles files={failedFiles} />
    </>
  );
}

interface PollTableProps {
  source: string;
  state?: "failed";
  paging: Paging;
}

export function PollTable({ source, state, paging }: PollTableProps): ReactNode {
  const t = useTranslations("sources");
  const who = useCallerName();
  const input = { source, state, page: paging.page, size: paging.size };
  const query = useApi("GET /sources/:source/polls", input, {
    refetchInterval: 2000,
    placeholderData: keepPreviousData,
  });
  return (
    <ListCard
      label={t("polls")}
      headings={[
        t("columns.started"),
        t("columns.state"),
        t("columns.by"),
        { numeric: t("columns.took") },
        t("columns.outcome"),
      ]}
      query={query}
      paging={paging}
      empty={<EmptyState icon={<History />} title={t(state ? "noFailures" : "notPolled")} />}
      rows={({ polls }) =>
        polls.map((poll) => (
          <Tr key={poll.id}>
            <Td>
              <Time value={poll.createdAt} />
            </Td>
            <Td>
              <Badge tone={poll.tally?.failed ? "danger" : tones[poll.state]}>{t(`pollStates.${poll.state}`)}</Badge>
            </Td>
            <Td className="whitespace-nowrap">
              {poll.startedBy === SCHEDULE ? t("columns.schedule") : who(poll.startedBy)}
            </Td>
            <Td numeric>
              {poll.finishedAt && poll.state !== "skipped" && (
                <Duration ms={Date.parse(poll.finishedAt) - Date.parse(poll.createdAt)} />
              )}
            </Td>
            <Td className="w-1/2 min-w-64 text-muted">
              <Outcome poll={poll} />
            </Td>
          </Tr>
        ))
      }
    />
  );
}
