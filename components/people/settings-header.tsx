import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { PageHeader } from "@/components/ui/page-header";
import { LinkTabs } from "@/components/ui/tabs";

export function SettingsHeader(): ReactNode {
  const t = useTranslations();
  const tabs = [
    { href: "/settings", label: t("people.list.title") },
    { href: "/settings/tokens", label: t("people.tokens.title") },
    { href: "/settings/alerts", label: t("alerts.title") },
    { href: "/settings/audit", label: t("people.audit.title") },
  ];
  return (
    <>
      <PageHeader title={t("shell.pages.settings")} />
      <LinkTabs label={t("shell.pages.settings")} tabs={tabs} />
    </>
  );
}
