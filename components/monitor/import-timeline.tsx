"use client";

import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { useCallerName } from "@/components/people/caller-name";
import { Card } from "@/components/ui/card";
import { cn } from "@/components/ui/cn";
import { Duration, Time } from "@/components/ui/format";
import type { ImportDetail } from "@/lib/features/admin/monitor/imports";
import { timeline } from "@/lib/features/admin/monitor/timeline";
import { isFinished } from "@/lib/runtime/jobs/job";

interface Step {
  name: string;
  at: number;
  /** The dot's colour for an end, which shows its time instead of a duration. */
  dot?: string;
}

const endDots: Record<string, string> = { done: "bg-ok", failed: "bg-danger" };
/** Nothing is being done after these, so the time until the next step is not counted. */
const stops = ["cancelled", "failed", "paused", "crashed"];

export function ImportTimeline({ detail }: { detail: ImportDetail }): ReactNode {
  const t = useTranslations("monitor");
  const deliveries = useTranslations("afterImport.delivery");
  const who = useCallerName();
  const { createdAt, finishedAt, progress, state, undone, delivery, events, resolved } = detail;
  const steps: Step[] = [
    { name: t("states.queued"), at: Date.parse(createdAt) },
    ...timeline(progress?.stages ?? [], events).map(({ name, at }) => ({
      name: t(t.has(`events.${name}`) ? `events.${name}` : `stages.${name}`),
      at,
      dot: stops.includes(name) ? "bg-chart-6" : undefined,
    })),
  ];
  if (finishedAt) {
    const end = state === "undone" ? "done" : state;
    const [name, dot] =
      state === "done" && delivery ? [deliveries(delivery), endDots[delivery]] : [t(`states.${end}`), endDots[end]];
    steps.push({ name, at: Date.parse(finishedAt), dot: (!resolved && dot) || "bg-chart-6" });
  }
  if (undone)
    steps.push({ name: t("story.undoneBy", { who: who(undone.by) }), at: Date.parse(undone.at), dot: "bg-chart-6" });
  return (
    <Card title={t("story.timeline")}>
      <ol>
        {steps.map(({ name, at, dot }, index) => {
          const next = steps[index + 1];
          const present = !next && !isFinished(detail);
          return (
            <li
              key={index}
              className={cn(
                "relative ml-1 flex items-baseline gap-3 border-l pl-4",
                next ? "pb-3" : "border-transparent",
              )}
            >
              <span
                className={cn(
                  "absolute top-0 -left-[4.5px] size-2 rounded-full ring-3 ring-surface",
                  dot ?? "bg-chart-1",
                  present && "animate-pulse",
                )}
              />
              <span className={cn("-mt-1.5 grow", (dot || present) && "font-medium")}>{name}</span>
              {dot ? (
                <Time value={at} className="-mt-1.5 text-muted" />
              ) : (
                <Duration ms={(next?.at ?? detail.nowMs) - at} className="-mt-1.5 text-muted" />
              )}
            </li>
          );
        })}
      </ol>
    </Card>
  );
}
