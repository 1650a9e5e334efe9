"use client";

import { CalendarDays, ChevronDown } from "lucide-react";
import { useTranslations } from "next-intl";
import { useState, type ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { cn } from "@/components/ui/cn";
import { Field } from "@/components/ui/field";
import { Input } from "@/components/ui/input";
import { Popover } from "@/components/ui/popover";
import { readDays, readPeriod, sqlMicros } from "@/lib/explore/period";
import { Calendar } from "./calendar";
import { useScope } from "./scope";
import { fromTheTop, presets, useUrlState, type Preset } from "./url-state";
import { rangeText } from "./value";

interface Choice {
  range?: Preset;
  from?: string;
  to?: string;
}

export function TimePicker(): ReactNode {
  const t = useTranslations("explore.time");
  const { outline, isOpening } = useScope();
  const [{ range, from, to }, setUrl] = useUrlState();
  const [open, setOpen] = useState(false);
  const opening = t(`opening.${outline.opening?.months ?? "last"}`);
  const chosen = isOpening ? "opening" : (range ?? (from || to ? null : "all"));

  function label(): string {
    if (chosen) return chosen === "opening" ? opening : t(`presets.${chosen}`);
    if (!from || !to) return from ? t("since", { from }) : t("until", { to });
    return rangeText(from, to);
  }

  function choose(choice: Choice): void {
    void setUrl({ range: null, from: null, to: null, ...choice, ...fromTheTop });
    setOpen(false);
  }

  const trigger = (
    <Button className="h-9 max-w-full max-sm:w-full">
      <CalendarDays className="text-muted" />
      <span className="sr-only">{t("label")}</span>
      <span className="truncate tabular-nums">{label()}</span>
      <span className="text-xs font-normal text-muted">{outline.clock.zone}</span>
      <ChevronDown className="size-3.5 text-muted" />
    </Button>
  );
  return (
    <Popover trigger={trigger} label={t("label")} align="end" open={open} onOpenChange={setOpen} className="p-0">
      <div className="flex max-sm:flex-col">
        <div className="grid content-start gap-0.5 p-2 max-sm:grid-cols-2 max-sm:border-b sm:border-r">
          {[...presets.slice(0, -1), "opening" as const, "all" as const].map((preset) => (
            <Button
              key={preset}
              variant="ghost"
              aria-pressed={preset === chosen}
              className={cn("justify-start font-normal text-ink", preset === chosen && "bg-accent-soft")}
              onClick={() => choose(preset === "opening" ? {} : { range: preset })}
            >
              {preset === "opening" ? opening : t(`presets.${preset}`)}
            </Button>
          ))}
        </div>
        <RangeForm initial={isOpening ? { from: outline.opening?.from ?? "", to } : { from, to }} onApply={choose} />
      </div>
    </Popover>
  );
}

interface RangeFormProps {
  initial: { from: string; to: string };
  onApply(choice: Choice): void;
}

function RangeForm({ initial, onApply }: RangeFormProps): ReactNode {
  const t = useTranslations("explore.time");
  const { clock, lastDay } = useScope().outline;
  const [draft, setDraft] = useState(initial);
  const [tried, setTried] = useState(false);
  /** The first of the calendar's two clicks. */
  const [anchor, setAnchor] = useState<string>();

  const [from, to] = [readPeriod(draft.from, clock), readPeriod(draft.to, clock)];
  const isBackwards = from && to && from.start >= to.end;
  const errors = {
    from: draft.from && !from && t("unreadable"),
    to: (draft.to && !to && t("unreadable")) || (isBackwards && t("backwards")),
  };
  const [firstDays, lastDays] = [readDays(draft.from, clock), readDays(draft.to, clock)];
  const first = firstDays && sqlMicros(firstDays.start).slice(0, 10);
  const last = lastDays && sqlMicros(lastDays.end - 1n).slice(0, 10);

  function pick(day: string): void {
    const [earlier = day, later = day] = [anchor ?? day, day].sort();
    setDraft({ from: earlier, to: later });
    setAnchor(anchor ? undefined : day);
  }

  return (
    <form
      className="flex w-76 max-w-full flex-col gap-2 p-3"
      onSubmit={(event) => {
        event.preventDefault();
        setTried(true);
        if (!errors.from && !errors.to) onApply(from || to ? draft : { range: "all" });
      }}
    >
      <Calendar first={first} last={last} opensOn={last ?? lastDay ?? first ?? "2000-01-01"} onPick={pick} />
      {(["from", "to"] as const).map((end) => (
        <Field key={end} label={t(end)} error={tried && errors[end]}>
          <Input
            className="font-mono text-xs"
            placeholder={t(`${end}Placeholder`)}
            value={draft[end]}
            onChange={(event) => setDraft({ ...draft, [end]: event.target.value })}
          />
        </Field>
      ))}
      <div className="flex items-center justify-between gap-2 pt-1">
        <span className="text-xs text-muted">{t("zone", { zone: clock.zone })}</span>
        <Button type="submit" variant="primary">
          {t("apply")}
        </Button>
      </div>
    </form>
  );
}
