"use client";

import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import type { FieldValues } from "react-hook-form";
import { z } from "zod";
import { JobButtons } from "@/components/monitor/job-buttons";
import { WaitText } from "@/components/monitor/wait-text";
import { useHasRole } from "@/components/shell/caller";
import { Button } from "@/components/ui/button";
import { Confirm } from "@/components/ui/confirm";
import { Progress } from "@/components/ui/progress";
import { FormError, SchemaForm, SubmitButton } from "@/components/ui/schema-form";
import type { JobView } from "@/lib/runtime/jobs/job-view";
import type { DefinitionFormState } from "./use-definition-form";
import { WordingList } from "./wording-list";

const progressSchema = z.object({ done: z.number(), total: z.number() }).catch({ done: 0, total: 0 });

function JobProgress({ job }: { job: JobView }): ReactNode {
  const t = useTranslations("datasets.save");
  const { done, total } = progressSchema.parse(job.progress);
  const label = t(job.state === "queued" ? "waiting" : "working");
  return (
    <div className="flex grow items-center gap-3 text-muted">
      {label}
      <Progress active label={label} value={total ? done / total : undefined} className="max-w-64 grow" />
      <output className="text-xs">
        <WaitText work={job} />
      </output>
      <JobButtons job={job} />
    </div>
  );
}

/** Saves a part of a dataset's definition. If that would lose data, it says what, and asks first. */
export function DefinitionForm<Values extends FieldValues>({
  form,
  children,
}: {
  form: DefinitionFormState<Values>;
  children: ReactNode;
}): ReactNode {
  const [t, isAdmin] = [useTranslations("datasets.save"), useHasRole("admin")];
  const { job, question } = form;
  const status = form.isPending ? "saving" : form.isInDoubt ? "inDoubt" : "unsaved";
  return (
    <SchemaForm form={form}>
      <fieldset disabled={!isAdmin || form.isPending} className="flex min-w-0 flex-col gap-4">
        {children}
      </fieldset>
      {form.isUnsaved && (
        <div className="sticky bottom-2 z-20 flex flex-wrap items-center justify-end gap-2 rounded-lg border bg-surface px-4 py-2 shadow-float">
          <FormError className="w-full" />
          {job ? <JobProgress job={job} /> : <output className="grow text-muted">{t(status)}</output>}
          <Button disabled={form.isPending} onClick={form.discard}>
            {t("discard")}
          </Button>
          <SubmitButton />
        </div>
      )}
      <Confirm
        danger
        open={question !== undefined}
        onOpenChange={() => question?.answer(false)}
        title={t("lossTitle")}
        description={t("lossDescription")}
        confirmLabel={t("lossConfirm")}
        onConfirm={async () => question?.answer(true)}
      >
        <WordingList items={question?.effects ?? []} />
      </Confirm>
    </SchemaForm>
  );
}
