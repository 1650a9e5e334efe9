import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import type { SourceView } from "@/lib/sources/views";

const tones = {
  ok: "ok",
  new: "neutral",
  paused: "neutral",
  late: "warn",
  failing: "danger",
  polling: "accent",
} as const;

export function HealthBadge({ status }: Pick<SourceView, "status">): ReactNode {
  const t = useTranslations("sources.health");
  const shown = status.polling && (status.health === "ok" || status.health === "new") ? "polling" : status.health;
  return <Badge tone={tones[shown]}>{t(shown)}</Badge>;
}
