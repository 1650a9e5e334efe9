"use client";

import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { Callout, ErrorNotice } from "@/components/ui/notice";
import { isMillraceError } from "@/lib/core/errors";
import type { SourceValues } from "./form-values";

interface TestResultProps {
  result: { files: number; matching: number; examples: string[] } | undefined;
  error: unknown;
  onTrust(trust: Partial<SourceValues>): void;
}

export function TestResult({ result, error, onTrust }: TestResultProps): ReactNode {
  const t = useTranslations("sources.form");
  const offer = (isMillraceError(error) && error.details) as
    { fingerprint: string; trust?: Partial<SourceValues> } | false;
  if (offer && offer.trust) {
    const trust = offer.trust;
    const action = <Button onClick={() => onTrust(trust)}>{t("trust")}</Button>;
    return (
      <Callout tone="warn" title={t("unknownServer")} action={action}>
        <p>{t("confirmFingerprint")}</p>
        <p className="font-mono text-xs">{offer.fingerprint}</p>
      </Callout>
    );
  }
  if (!result) return <ErrorNotice error={error} />;
  return (
    <Callout tone="ok" title={t("connected")}>
      <p>{t("found", { files: result.files, matching: result.matching })}</p>
      <p className="font-mono text-xs">{result.examples.join(", ")}</p>
    </Callout>
  );
}
