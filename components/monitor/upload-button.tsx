"use client";

import { Upload } from "lucide-react";
import { useTranslations } from "next-intl";
import Link from "next/link";
import type { ReactNode } from "react";
import { useHasRole } from "@/components/shell/caller";
import { Button } from "@/components/ui/button";

export function UploadButton(): ReactNode {
  const t = useTranslations("monitor");
  return (
    useHasRole("operator") && (
      <Button asChild variant="primary">
        <Link href="/upload">
          <Upload />
          {t("upload")}
        </Link>
      </Button>
    )
  );
}
