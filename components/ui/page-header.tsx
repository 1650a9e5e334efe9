import { ChevronLeft } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";

interface PageHeaderProps {
  /** Also the title of the browser's tab. */
  title: string;
  description?: ReactNode;
  /** Beside the title. */
  badge?: ReactNode;
  back?: { href: string; label: string };
  actions?: ReactNode;
}

export function PageHeader({ title, description, badge, back, actions }: PageHeaderProps): ReactNode {
  return (
    <header className="flex flex-wrap items-end justify-between gap-x-6 gap-y-3">
      <PageTitle title={title} />
      <div className="min-w-0">
        {back && (
          <Link href={back.href} className="mb-0.5 -ml-1 inline-flex h-6 items-center text-muted hover:text-ink">
            <ChevronLeft />
            {back.label}
          </Link>
        )}
        <div className="flex flex-wrap items-center gap-x-3">
          <h1 className="text-xl/8 font-semibold tracking-tight wrap-anywhere">{title}</h1>
          {badge}
        </div>
        {description && <div className="max-w-3xl text-muted">{description}</div>}
      </div>
      {actions && <div className="flex flex-wrap items-center gap-2">{actions}</div>}
    </header>
  );
}

export function PageTitle({ title }: { title: string }): ReactNode {
  return <title>{`${title} · Millrace`}</title>;
}
