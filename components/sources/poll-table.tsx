"use client";

import { keepPreviousData } from "@tanstack/react-query";
import { History } from "lucide-react";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { useApi } from "@/components/api";
import { Badge } from "@/components/ui/badge";
import { Duration, Time } from "@/components/ui/format";
import { NoticeText } from "@/components/ui/notice";
import { Td, Tr } from "@/components/ui/table";
import type { Tone } from "@/components/ui/tone";
import { type PollView, SCHEDULE } from "@/lib/sources/views";
import { PagedCard, type Paging } from "./paged-card";

const tones: Record<string, Tone> = { done: "ok", failed: "danger", running: "accent" };

function Outcome({ poll: { state, tally, error } }: { poll: PollView }): ReactNode {
  const t = useTranslations("sources.tally");
  if (state === "skipped") return t("skipped");
  const parts = (["imported", "repeated", "failed", "waiting"] as const).flatMap((kind) =>
    tally?.[kind] ? t(kind, { count: tally[kind] }) : [],
  );
  return (
    <>
      <p className={parts.length > 0 ? "text-ink" : undefined}>
        {parts.join(" · ") || (state === "done" && t("nothing"))}
      </p>
      {error && <NoticeText notice={error} />}
    </>
  );
}

export function PollTable({ source, paging }: { source: string; paging: Paging }): ReactNode {
  const t = useTranslations("sources");
  const input = { source, page: paging.page };
  const query = useApi("GET /sources/:source/polls", input, {
    refetchInterval: 2000,
    placeholderData: keepPreviousData,
  });
  return (
    <PagedCard
      label={t("polls")}
      columns={["started", "state", "by", "took", "outcome"]}
      query={query}
      paging={paging}
      empty={{ icon: <History />, title: t("notPolled") }}
    >
      {query.data?.polls.map((poll) => (
        <Tr key={poll.id}>
          <Td>
            <Time value={poll.createdAt} />
          </Td>
          <Td>
            <Badge tone={tones[poll.state]}>{t(`pollStates.${poll.state}`)}</Badge>
          </Td>
          <Td className="whitespace-nowrap">{poll.startedBy === SCHEDULE ? t("columns.schedule") : poll.startedBy}</Td>
          <Td numeric>
            {poll.finishedAt && poll.state !== "skipped" && (
              <Duration ms={Date.parse(poll.finishedAt) - Date.parse(poll.createdAt)} />
            )}
          </Td>
          <Td className="w-1/2 min-w-64 text-muted">
            <Outcome poll={poll} />
          </Td>
        </Tr>
      ))}
    </PagedCard>
  );
}
