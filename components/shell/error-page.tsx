import { CircleAlert, Compass, Lock } from "lucide-react";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { PageTitle } from "@/components/ui/page-header";

const icons = { notFound: <Compass />, forbidden: <Lock />, failed: <CircleAlert /> };

interface ErrorPageProps {
  reason: keyof typeof icons;
  description?: ReactNode;
  children?: ReactNode;
}

/** Stands in for a page that cannot be shown. */
export function ErrorPage({ reason, description, children }: ErrorPageProps): ReactNode {
  const t = useTranslations("shell.deadEnd");
  const title = t(`${reason}.title`);
  return (
    <Card className="mx-auto mt-[12vh] w-full max-w-lg">
      <PageTitle title={title} />
      <h1 className="sr-only">{title}</h1>
      <EmptyState icon={icons[reason]} title={title} description={description ?? t(`${reason}.description`)}>
        {children}
        <ButtonLink href="/">{t("home")}</ButtonLink>
      </EmptyState>
    </Card>
  );
}
