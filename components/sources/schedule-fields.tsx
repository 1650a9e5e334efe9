"use client";

import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { Suggestions } from "@/components/ui/input";
import { isCron } from "@/lib/core/cron";
import { FOLLOW_SCHEDULE } from "@/lib/features/sources/states";
import type { SectionProps } from "./form-values";
import { NextRuns, ScheduleWords } from "./schedule-words";
import { FormSection, SourceField } from "./source-field";

const presets = { minutes: "*/5 * * * *", hourly: "0 * * * *", daily: "0 6 * * *", never: "" };
const followPresets = { seconds: FOLLOW_SCHEDULE, minute: "* * * * *", minutes: presets.minutes };

function isKnownZone(timeZone: string): boolean {
  try {
    return Boolean(new Intl.DateTimeFormat("en", { timeZone }));
  } catch {
    return false;
  }
}

export function ScheduleFields({ values, set }: SectionProps): ReactNode {
  const t = useTranslations("sources.form");
  const [cron, zone] = [values.schedule.trim(), values.zone.trim() || "UTC"];
  const [cronOk, zoneOk] = [!cron || isCron(cron), isKnownZone(zone)];
  return (
    <FormSection title={t("when")}>
      <div className="col-span-6 flex flex-wrap gap-1.5">
        {Object.entries(values.follow ? followPresets : presets).map(([name, schedule]) => (
          <Button key={name} size="sm" onClick={() => set({ schedule })}>
            {t(`presets.${name}`)}
          </Button>
        ))}
      </div>
      <SourceField
        name="schedule"
        className="col-span-3"
        hint={cronOk && <ScheduleWords cron={cron || (values.follow ? FOLLOW_SCHEDULE : "")} />}
        error={!cronOk && t("badSchedule")}
      />
      <SourceField name="zone" list="source-zones" className="col-span-3" error={!zoneOk && t("badZone")} />
      <Suggestions id="source-zones" values={Intl.supportedValuesOf("timeZone")} />
      {cron && cronOk && zoneOk && (
        <p className="col-span-6 text-xs text-muted">
          {t("nextRuns")}
          <NextRuns cron={cron} zone={zone} />
        </p>
      )}
      <SourceField name="expectEveryMinutes" inputMode="numeric" className="col-span-6" hint={t("expectHint")} />
    </FormSection>
  );
}
