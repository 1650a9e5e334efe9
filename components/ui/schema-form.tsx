"use client";

import { useTranslations } from "next-intl";
import { createContext, type ReactNode, useContext, useEffect, useRef } from "react";
import { type FieldValues, useFormState } from "react-hook-form";
import { isMillraceError } from "@/lib/core/errors";
import { splitLanguages } from "@/lib/core/validation";
import { Button, type ButtonProps } from "./button";
import { Confirm } from "./confirm";
import { DialogActions } from "./dialog";
import { Form } from "./form";
import { Callout, ErrorNotice, type RemedyHandlers } from "./notice";
import { UnsavedGuard } from "./unsaved-guard";
import { type SchemaFormState, WHOLE_FORM } from "./use-schema-form";

const FormContext = createContext<SchemaFormState | null>(null);

/** The form around a control. */
export function useFormAround<Values extends FieldValues = FieldValues, Input = unknown>(): SchemaFormState<
  Values,
  Input
> {
  const form = useContext(FormContext);
  if (!form) throw new Error("This control needs a SchemaForm around it");
  return form as SchemaFormState<Values, Input>;
}

interface SchemaFormProps<Values extends FieldValues, Input> {
  /** From `useSchemaForm`. */
  form: SchemaFormState<Values, Input>;
  className?: string;
  /** Controls from form-fields.tsx, a `FormError` and a `SubmitButton`. */
  children: ReactNode;
}

export function SchemaForm<Values extends FieldValues, Input>({
  form,
  className,
  children,
}: SchemaFormProps<Values, Input>): ReactNode {
  const element = useRef<HTMLFormElement>(null);
  const { submitCount } = useFormState({ control: form.hookForm.control });
  useEffect(() => {
    if (submitCount === 0) return;
    const invalid = element.current?.querySelector<HTMLElement>("[aria-invalid=true], [data-invalid]");
    invalid?.closest("details")?.setAttribute("open", "");
    invalid?.focus({ preventScroll: true });
    // The edge of the view may be under a sticky bar.
    invalid?.scrollIntoView({ block: "center" });
  }, [submitCount, form.isPending]);
  return (
    <FormContext value={form as SchemaFormState}>
      {/* The browser's own checks would speak its language, not the page's. */}
      <Form noValidate ref={element} className={className} onSubmit={form.submit}>
        {children}
      </Form>
      {form.isUnsaved && <UnsavedGuard />}
    </FormContext>
  );
}

function Conflict({ className }: { className?: string }): ReactNode {
  const t = useTranslations("form.conflict");
  const { overwrite, discard } = useFormAround();
  const choices = ["theirs", "mine"] as const;
  return (
    <Callout tone="danger" title={t("title")} className={className}>
      <p>{t("description")}</p>
      <div className="mt-2 flex flex-wrap gap-2">
        {choices.map((choice) => (
          <Confirm
            key={choice}
            danger
            trigger={<Button size="sm">{t(`${choice}.label`)}</Button>}
            title={t(`${choice}.title`)}
            description={t(`${choice}.description`)}
            confirmLabel={t(`${choice}.label`)}
            onConfirm={async () => (choice === "mine" ? overwrite() : discard())}
          />
        ))}
      </div>
    </Callout>
  );
}

/** Why the form was not accepted, as far as no field says it. */
export function FormError(props: { className?: string; onRemedy?: RemedyHandlers }): ReactNode {
  const { hookForm, error, isErrorAtFields } = useFormAround();
  const unplaced = useFormState({ control: hookForm.control }).errors[WHOLE_FORM]?.message;
  if (typeof unplaced === "string") return <ErrorNotice error={splitLanguages(unplaced)} className={props.className} />;
  if (isMillraceError(error) && error.code === "DEFINITION_CHANGED") return <Conflict className={props.className} />;
  return !isErrorAtFields && <ErrorNotice error={error} {...props} />;
}

export function SubmitButton({ busy, children, ...props }: ButtonProps): ReactNode {
  const [t, { isPending }] = [useTranslations("common"), useFormAround()];
  return (
    <Button type="submit" variant="primary" busy={isPending || Boolean(busy)} {...props}>
      {children ?? t("save")}
    </Button>
  );
}

/** The end of a dialog's form: its error, the given buttons, and those to close and to submit. */
export function DialogFormEnd({ label, children }: { label?: string; children?: ReactNode }): ReactNode {
  return (
    <>
      <FormError />
      <DialogActions>
        {children}
        <SubmitButton>{label}</SubmitButton>
      </DialogActions>
    </>
  );
}
