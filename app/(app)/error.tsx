"use client";

import { CircleAlert } from "lucide-react";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { DeadEnd } from "@/components/shell/dead-end";
import { Button } from "@/components/ui/button";

export default function PageError({ retry }: { retry(): void }): ReactNode {
  const t = useTranslations("common");
  return (
    <DeadEnd reason="failed" icon={<CircleAlert />}>
      <Button variant="primary" onClick={() => retry()}>
        {t("tryAgain")}
      </Button>
    </DeadEnd>
  );
}
