import { useTranslations } from "next-intl";
import Link from "next/link";
import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { PageTitle } from "@/components/ui/page-header";

interface DeadEndProps {
  reason: "notFound" | "forbidden" | "failed";
  icon: ReactNode;
  description?: ReactNode;
  children?: ReactNode;
}

/** Stands in for a page that cannot be shown. */
export function DeadEnd({ reason, icon, description, children }: DeadEndProps): ReactNode {
  const t = useTranslations("shell.deadEnd");
  const title = t(`${reason}.title`);
  return (
    <Card className="mx-auto mt-[12vh] w-full max-w-lg">
      <PageTitle title={title} />
      <h1 className="sr-only">{title}</h1>
      <EmptyState icon={icon} title={title} description={description ?? t(`${reason}.description`)}>
        {children}
        <Button asChild>
          <Link href="/">{t("home")}</Link>
        </Button>
      </EmptyState>
    </Card>
  );
}
