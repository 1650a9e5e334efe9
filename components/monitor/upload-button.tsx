"use client";

import { Upload } from "lucide-react";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { useHasRole } from "@/components/shell/caller";
import { ButtonLink } from "@/components/ui/button";

/** With a `dataset`, the files go there unless the reader chooses another. */
export function UploadButton({ dataset }: { dataset?: string }): ReactNode {
  const t = useTranslations("monitor");
  return (
    useHasRole("operator") && (
      <ButtonLink variant="primary" href={dataset ? `/upload?${new URLSearchParams({ dataset })}` : "/upload"}>
        <Upload />
        {t("upload")}
      </ButtonLink>
    )
  );
}
