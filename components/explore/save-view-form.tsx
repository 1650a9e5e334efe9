"use client";

import { useTranslations } from "next-intl";
import { type ReactNode, useState } from "react";
import { useApiMutation } from "@/components/api";
import { Confirm } from "@/components/ui/confirm";
import { TextField } from "@/components/ui/form-fields";
import { FormError, SchemaForm, SubmitButton } from "@/components/ui/schema-form";
import { useSchemaForm } from "@/components/ui/use-schema-form";
import { isMillraceError } from "@/lib/core/errors";
import { VIEW_EXISTS } from "@/lib/features/explore/errors";
import { viewInputSchema } from "@/lib/features/explore/view-input";
import type { Input } from "@/server/api/client";

const SAVE = "POST /datasets/:dataset/views";

function currentSearch(): string {
  const search = new URLSearchParams(location.search);
  for (const name of ["dataset", "page", "row"]) search.delete(name);
  return search.toString();
}

/** The server says whether a name is in use, since the list on screen may be out of date. */
export function SaveViewForm({ dataset }: { dataset: string }): ReactNode {
  const t = useTranslations("explore.saved");
  const [refused, setRefused] = useState<Input<typeof SAVE>>();
  const save = useApiMutation(SAVE);
  const form = useSchemaForm({
    values: { name: "" },
    schema: viewInputSchema,
    saves: false,
    toInput: ({ name }) => ({ dataset, name, search: currentSearch(), replace: false }),
    fieldOf: (code) => (code === "VIEW_TAKEN" ? "name" : undefined),
    onSubmit: (view): Promise<void> =>
      send(view).catch((error: unknown) => {
        if (!isMillraceError(error) || error.code !== VIEW_EXISTS) throw error;
        setRefused(view);
      }),
  });

  async function send(view: Input<typeof SAVE>): Promise<void> {
    await save.mutateAsync(view);
    form.hookForm.reset();
  }

  return (
    <>
      <SchemaForm form={form} className="gap-2">
        <div className="flex items-start gap-2">
          <TextField name="name" labelHidden label={t("name")} placeholder={t("name")} className="grow" />
          <SubmitButton />
        </div>
        <FormError />
      </SchemaForm>
      {refused && (
        <Confirm
          open
          danger
          title={t("replaceTitle", { name: refused.name })}
          description={t("replaceText")}
          confirmLabel={t("replace")}
          onConfirm={() => send({ ...refused, replace: true })}
          onOpenChange={() => setRefused(undefined)}
        />
      )}
    </>
  );
}
