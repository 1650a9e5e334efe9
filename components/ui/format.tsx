"use client";

import { useLocale } from "next-intl";
import { type ReactNode, useSyncExternalStore } from "react";
import { getOrCreate } from "@/lib/core/get-or-create";
import { cn } from "./cn";
import { createFormats, type Formats, type Instant } from "./formats";

const browserZone = Intl.DateTimeFormat().resolvedOptions().timeZone;
const formatsByReader = new Map<string, Formats>();
const neverChanges = () => (): void => {};

/** The browser's time zone. The server cannot know it, so its rendering uses UTC. */
export function useZone(): string {
  return useSyncExternalStore(
    neverChanges,
    () => browserZone,
    () => "UTC",
  );
}

export function useFormat(): Formats {
  const [locale, zone] = [useLocale(), useZone()];
  return getOrCreate(formatsByReader, `${locale} ${zone}`, () => createFormats(locale, zone));
}

const tickMs = 5000;

function everyTick(onTick: () => void): () => void {
  const timer = setInterval(onTick, tickMs);
  return () => clearInterval(timer);
}

interface ValueProps<Value> {
  value: Value;
  className?: string;
}

export function Count({ value, className }: ValueProps<number>): ReactNode {
  return <span className={cn("tabular-nums", className)}>{useFormat().count(value)}</span>;
}

export function Bytes({ value, className }: ValueProps<number>): ReactNode {
  return <span className={cn("whitespace-nowrap tabular-nums", className)}>{useFormat().bytes(value)}</span>;
}

export function Duration({ ms, className }: { ms: number; className?: string }): ReactNode {
  return <span className={cn("whitespace-nowrap tabular-nums", className)}>{useFormat().duration(ms)}</span>;
}

/** A moment in the reader's zone. With `relative` it reads "5 minutes ago", and the exact time is its tip. */
export function Time({ value, relative, className }: ValueProps<Instant> & { relative?: boolean }): ReactNode {
  const format = useFormat();
  const nowMs = useSyncExternalStore(
    relative ? everyTick : neverChanges,
    () => (relative ? Math.ceil(Date.now() / tickMs) * tickMs : 0),
    () => 0,
  );
  return (
    <time
      dateTime={new Date(value).toISOString()}
      title={relative ? format.time(value) : undefined}
      className={cn("whitespace-nowrap tabular-nums", className)}
    >
      {nowMs ? format.relative(value, nowMs) : format.time(value)}
    </time>
  );
}
