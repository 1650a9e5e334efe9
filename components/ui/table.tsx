import type { ComponentProps, ReactNode } from "react";
import { cn } from "./cn";

interface TableProps extends ComponentProps<"table"> {
  /** Names the table for a screen reader. */
  label: string;
  /** For the box that scrolls. With a `max-h-…`, the header stays in view. */
  frameClassName?: string;
}

export function Table({ label, frameClassName, className, ...props }: TableProps): ReactNode {
  return (
    // oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- a keyboard can scroll only what it can focus
    <div tabIndex={0} className={cn("relative overflow-auto -outline-offset-2", frameClassName)}>
      <table aria-label={label} className={cn("w-full border-separate border-spacing-0", className)} {...props} />
    </div>
  );
}

export function Tr({ className, ...props }: ComponentProps<"tr">): ReactNode {
  return <tr className={cn("hover:bg-sunken/60 last:[&>td]:border-b-0", className)} {...props} />;
}

export function Th({ numeric, className, ...props }: ComponentProps<"th"> & { numeric?: boolean }): ReactNode {
  return (
    <th
      scope="col"
      className={cn(
        "sticky top-0 z-10 h-8 border-b bg-sunken px-3 text-left text-xs font-medium whitespace-nowrap text-muted first:pl-4 last:pr-4",
        numeric && "text-right",
        className,
      )}
      {...props}
    />
  );
}

export function Td({ numeric, className, ...props }: ComponentProps<"td"> & { numeric?: boolean }): ReactNode {
  return (
    <td
      className={cn(
        "border-b px-3 py-1.5 first:pl-4 last:pr-4",
        numeric && "text-right whitespace-nowrap tabular-nums",
        className,
      )}
      {...props}
    />
  );
}
