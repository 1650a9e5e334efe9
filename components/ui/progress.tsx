import { Progress as Radix } from "radix-ui";
import type { ReactNode } from "react";
import { cn } from "./cn";

const fills = { accent: "bg-chart-1", neutral: "bg-chart-6" };

interface ProgressProps {
  label: string;
  /** From 0 to 1; absent when it is not known. */
  value?: number;
  /** The work is moving now. */
  active?: boolean;
  tone?: keyof typeof fills;
  className?: string;
}

export function Progress({ label, value, active, tone = "accent", className }: ProgressProps): ReactNode {
  const percent = value === undefined ? null : Math.round(Math.min(Math.max(value || 0, 0), 1) * 100);
  return (
    <Radix.Root
      aria-label={label}
      value={percent}
      className={cn("h-1.5 overflow-hidden rounded-full bg-line", className)}
    >
      <Radix.Indicator
        className={cn(
          "h-full rounded-full",
          fills[tone],
          (active || percent === null) && "flowing",
          percent === null && "opacity-50",
        )}
        style={{ width: `${percent ?? 100}%` }}
      />
    </Radix.Root>
  );
}
