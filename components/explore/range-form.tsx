"use client";

import { useTranslations } from "next-intl";
import { type ReactNode, useState } from "react";
import { useWatch } from "react-hook-form";
import { z } from "zod";
import { TextField } from "@/components/ui/form-fields";
import { SchemaForm, SubmitButton } from "@/components/ui/schema-form";
import { useSchemaForm } from "@/components/ui/use-schema-form";
import { readDays, readPeriod, sqlMicros } from "@/lib/core/query/period";
import { Calendar } from "./calendar";
import { useScope } from "./scope";
import type { Preset } from "./url-state";

export interface RangeChoice {
  range?: Preset;
  from?: string;
  to?: string;
}

interface RangeFormProps {
  initial: { from: string; to: string };
  onApply(choice: RangeChoice): void;
}

export function RangeForm({ initial, onApply }: RangeFormProps): ReactNode {
  const t = useTranslations("explore.time");
  const { clock, lastDay } = useScope().outline;
  /** The first of the calendar's two clicks. */
  const [anchor, setAnchor] = useState<string>();
  const edge = z
    .string()
    .trim()
    .refine((text) => text === "" || readPeriod(text, clock), t("unreadable"));
  function isForwards({ from, to }: RangeFormProps["initial"]): boolean {
    const [first, last] = [readPeriod(from, clock), readPeriod(to, clock)];
    return !first || !last || first.start < last.end;
  }
  const form = useSchemaForm({
    values: initial,
    schema: z.object({ from: edge, to: edge }).refine(isForwards, { path: ["to"], message: t("backwards") }),
    saves: false,
    onSubmit: async (range) => onApply(range.from || range.to ? range : { range: "all" }),
  });

  const [from, to] = useWatch({ control: form.hookForm.control, name: ["from", "to"] });
  const [firstDays, lastDays] = [readDays(from, clock), readDays(to, clock)];
  const first = firstDays && sqlMicros(firstDays.start).slice(0, 10);
  const last = lastDays && sqlMicros(lastDays.end - 1n).slice(0, 10);

  function pick(day: string): void {
    const [earlier = day, later = day] = [anchor ?? day, day].sort();
    form.set("from", earlier);
    form.set("to", later);
    setAnchor(anchor ? undefined : day);
  }

  return (
    <SchemaForm form={form} className="w-76 max-w-full gap-2 p-3">
      <Calendar first={first} last={last} opensOn={last ?? lastDay ?? first ?? "2000-01-01"} onPick={pick} />
      {(["from", "to"] as const).map((end) => (
        <TextField
          key={end}
          name={end}
          label={t(end)}
          placeholder={t(`${end}Placeholder`)}
          controlClassName="font-mono text-xs"
        />
      ))}
      <div className="flex items-center justify-between gap-2 pt-1">
        <span className="text-xs text-muted">{t("zone", { zone: clock.zone })}</span>
        <SubmitButton>{t("apply")}</SubmitButton>
      </div>
    </SchemaForm>
  );
}
