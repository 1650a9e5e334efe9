"use client";

import { Link2 } from "lucide-react";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { useHasRole } from "@/components/shell/caller";
import { ButtonLink } from "@/components/ui/button";

export function AttachButton(): ReactNode {
  const t = useTranslations("attach");
  if (!useHasRole("admin")) return null;
  return (
    <ButtonLink href="/attach">
      <Link2 />
      {t("title")}
    </ButtonLink>
  );
}
