"use client";

import { ChevronDown } from "lucide-react";
import type { ComponentProps, ReactNode } from "react";
import { cn } from "./cn";
import { useFieldControl } from "./field";

const control =
  "w-full min-w-0 rounded-md border border-line-strong bg-surface px-2.5 text-ink focus-visible:-outline-offset-1 disabled:bg-sunken disabled:text-muted aria-invalid:border-danger";

export function Input({ className, ...props }: ComponentProps<"input">): ReactNode {
  return <input {...useFieldControl()} className={cn(control, "h-8", className)} {...props} />;
}

export function Textarea({ className, ...props }: ComponentProps<"textarea">): ReactNode {
  return <textarea rows={4} {...useFieldControl()} className={cn(control, "py-1.5", className)} {...props} />;
}

/** The browser's own list, which suits phones, keyboards and long lists. Its children are `<option>`s. */
export function Select({ className, ...props }: ComponentProps<"select">): ReactNode {
  return (
    <span className={cn("relative inline-flex h-8 min-w-0 items-center", className)}>
      <select {...useFieldControl()} className={cn(control, "h-full appearance-none truncate pr-7")} {...props} />
      <ChevronDown className="pointer-events-none absolute right-2 size-3.5 text-muted" />
    </span>
  );
}

/** What an `Input` offers when its `list` is this `id`. */
export function Suggestions({ id, values }: { id: string; values: string[] }): ReactNode {
  return (
    <datalist id={id}>
      {[...new Set(values)].map((value) => (
        <option key={value}>{value}</option>
      ))}
    </datalist>
  );
}
