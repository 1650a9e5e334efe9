import type { ReactNode } from "react";
import { cn } from "./cn";

interface EmptyStateProps {
  /** Such as `<Inbox />`. */
  icon: ReactNode;
  title: string;
  description?: ReactNode;
  className?: string;
  /** Buttons for the next step. */
  children?: ReactNode;
}

export function EmptyState({ icon, title, description, className, children }: EmptyStateProps): ReactNode {
  return (
    <div className={cn("flex grow flex-col items-center justify-center px-6 py-12 text-center", className)}>
      <span className="mb-3 grid size-11 place-items-center rounded-full bg-accent-soft text-accent [&>svg]:size-5">
        {icon}
      </span>
      <p className="text-base font-semibold">{title}</p>
      {description && <div className="mt-1 max-w-md text-muted">{description}</div>}
      {children && <div className="mt-4 flex flex-wrap justify-center gap-2">{children}</div>}
    </div>
  );
}
