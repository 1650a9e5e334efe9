"use client";

import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { AfterImportFailures } from "@/components/after-import/notices";
import { Callout, ErrorNotice, RemedyButtons, type RemedyHandlers } from "@/components/ui/notice";
import { useRemedyLinks } from "@/components/use-remedy-links";
import type { ImportDetail } from "@/lib/features/admin/monitor/imports";
import { heldBy } from "@/lib/features/imports/after-import/settled";
import { DismissFailureButton } from "./failure-actions";
import { importLink } from "./import-link";
import { UploadButton } from "./upload-button";
import { WaitText } from "./wait-text";
import { useHasDatasetPage } from "./work";

function Failure({ detail, links }: { detail: ImportDetail; links: RemedyHandlers }): ReactNode {
  const t = useTranslations("monitor");
  const { error, resolved, resolvedBy } = detail;
  const earlier = error?.details?.earlier;
  return (
    <>
      <ErrorNotice
        error={error}
        tone={resolved ? "neutral" : "danger"}
        title={t("story.failed")}
        onRemedy={resolved ? undefined : links}
        action={
          <div className="flex items-center gap-3">
            {typeof earlier === "number" && importLink(earlier)(t("failure.earlier", { id: String(earlier) }))}
            <DismissFailureButton work={detail} size="sm" />
          </div>
        }
      />
      {resolvedBy && (
        <Callout>{t.rich("failure.superseded", { id: String(resolvedBy), link: importLink(resolvedBy) })}</Callout>
      )}
    </>
  );
}

/** What an import's page says above its figures. Each notice lasts only as long as its cause. */
export function ImportNotices({ detail }: { detail: ImportDetail }): ReactNode {
  const t = useTranslations("monitor");
  const { dataset, state, sameAs, warnings, fileKept, resolved } = detail;
  const links = useRemedyLinks(useHasDatasetPage(detail) ? dataset : null);
  const hold = heldBy(detail);
  // A skipped file and a failed delivery have notices of their own. An undone import has nothing left to warn of.
  const shown = sameAs || state === "undone" ? [] : warnings.filter((warning) => warning !== hold);
  return (
    <>
      {detail.error && <Failure detail={detail} links={links} />}
      {hold && <AfterImportFailures dataset={dataset} />}
      {(detail.wait || detail.heldUpBy) && (
        <Callout tone={detail.heldUpBy ? "warn" : "accent"}>
          <WaitText work={detail} />
          <RemedyButtons remedies={detail.heldUpBy?.remedies} onRemedy={links} />
        </Callout>
      )}
      {sameAs && <Callout>{t.rich("story.skipped", { id: String(sameAs), link: importLink(sameAs) })}</Callout>}
      {state === "undone" && <Callout>{t("story.undone")}</Callout>}
      {(state === "failed" || state === "cancelled") && !fileKept && !resolved && (
        <Callout action={<UploadButton dataset={dataset} />}>{t("story.fileGone")}</Callout>
      )}
      {shown.map((warning) => (
        <ErrorNotice key={warning.message} tone="warn" error={warning} onRemedy={links} />
      ))}
    </>
  );
}
