import type { ReactNode } from "react";
import { cn } from "@/components/ui/cn";

/** A mill wheel over its race. It is drawn for the rail's dark ground. */
export function Logo({ className }: { className?: string }): ReactNode {
  return (
    <span
      className={cn("inline-flex items-center gap-2 text-lg font-semibold tracking-tight text-rail-ink", className)}
    >
      <svg aria-hidden viewBox="3 4 26 24" fill="none" strokeWidth="2" strokeLinecap="round" className="size-[1.6em]">
        <path stroke="currentColor" d="M8.5 18a7.5 7.5 0 0 1 15 0M16 18V6.5M16 18 7.9 9.9M16 18l8.1-8.1M4.5 18h23" />
        <path className="stroke-rail-accent" d="M4.5 23.5q2.9-2.6 5.75 0t5.75 0 5.75 0 5.75 0" />
      </svg>
      Millrace
    </span>
  );
}
