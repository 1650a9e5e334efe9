import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { cn } from "./cn";

export function Skeleton({ className }: { className?: string }): ReactNode {
  return <span aria-hidden className={cn("block h-4 animate-pulse rounded-sm bg-line/70", className)} />;
}

/** Stands in for a table or a list while it loads. */
export function SkeletonRows({ rows = 6, className }: { rows?: number; className?: string }): ReactNode {
  const t = useTranslations("common");
  return (
    <output aria-label={t("loading")} className={cn("flex flex-col gap-4 p-4", className)}>
      {Array.from({ length: rows }, (_, row) => (
        <Skeleton key={row} className={["w-full", "w-5/6", "w-11/12"][row % 3]} />
      ))}
    </output>
  );
}
