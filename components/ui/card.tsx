import type { ReactNode } from "react";
import { cn } from "./cn";

interface CardProps {
  title?: ReactNode;
  description?: ReactNode;
  actions?: ReactNode;
  /** No padding, for a table or a list that reaches the edges. */
  flush?: boolean;
  /** A strip at the bottom, as for `Pagination`. */
  footer?: ReactNode;
  className?: string;
  children?: ReactNode;
}

export function Card({ title, description, actions, flush, footer, className, children }: CardProps): ReactNode {
  return (
    <section
      className={cn("flex min-w-0 flex-col overflow-hidden rounded-lg border bg-surface shadow-card", className)}
    >
      {(title || actions) && (
        <header
          className={cn(
            "flex min-h-11 flex-wrap items-center justify-between gap-x-4 gap-y-2 border-b px-4",
            description ? "py-2.5" : "py-1.5",
          )}
        >
          <div className="min-w-0">
            {title && <h2 className="text-base font-semibold">{title}</h2>}
            {description && <p className="text-muted">{description}</p>}
          </div>
          {actions && <div className="flex flex-wrap items-center gap-2">{actions}</div>}
        </header>
      )}
      <div className={cn("flex min-h-0 grow flex-col", !flush && "gap-4 p-4")}>{children}</div>
      {footer && <footer className="border-t px-4 py-2">{footer}</footer>}
    </section>
  );
}
