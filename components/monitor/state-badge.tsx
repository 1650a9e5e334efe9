import { Ban, Check, Clock, CopyCheck, LoaderCircle, TriangleAlert, Undo2, X } from "lucide-react";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import type { JobState } from "@/lib/runtime/jobs/job";

const looks = {
  queued: { tone: "neutral", icon: <Clock /> },
  running: { tone: "accent", icon: <LoaderCircle className="animate-spin" /> },
  done: { tone: "ok", icon: <Check /> },
  failed: { tone: "danger", icon: <X /> },
  cancelled: { tone: "neutral", icon: <Ban /> },
  undone: { tone: "neutral", icon: <Undo2 /> },
  skipped: { tone: "neutral", icon: <CopyCheck /> },
} as const;

interface StateBadgeProps {
  work: { state: JobState; cancelling?: boolean; resolved?: boolean; warnings?: unknown[]; delivery?: string };
}

export function StateBadge({ work: { state, cancelling, resolved, warnings, delivery } }: StateBadgeProps): ReactNode {
  const t = useTranslations("monitor.states");
  const deliveries = useTranslations("afterImport.delivery");
  if (state === "done" && (delivery === "waiting" || delivery === "failed")) {
    return (
      <Badge tone={delivery === "failed" ? "danger" : "warn"}>
        {delivery === "failed" ? <X /> : <Clock />}
        {deliveries(delivery)}
      </Badge>
    );
  }
  if (state === "done" && warnings?.length) {
    return (
      <Badge tone="warn">
        <TriangleAlert />
        {t("warned")}
      </Badge>
    );
  }
  return (
    <Badge tone={resolved ? "neutral" : looks[state].tone}>
      {looks[state].icon}
      {t(resolved ? "resolved" : cancelling && state === "running" ? "cancelling" : state)}
    </Badge>
  );
}
