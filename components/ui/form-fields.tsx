"use client";

import { useTranslations } from "next-intl";
import { type ComponentProps, type ReactNode, useEffect, useEffectEvent, useLayoutEffect, useRef } from "react";
import {
  type ArrayPath,
  type FieldValues,
  useController,
  useFieldArray,
  type UseFieldArrayReturn,
  useWatch,
} from "react-hook-form";
import { splitLanguages } from "@/lib/core/validation";
import { Checkbox } from "./checkbox";
import { Field, type FieldProps } from "./field";
import { Input, Select, Textarea } from "./input";
import { useErrorText } from "./notice";
import { useFormAround } from "./schema-form";
import type { SchemaFormState } from "./use-schema-form";

interface FieldState<Value> {
  value: Value;
  onChange(this: void, value: Value): void;
  /** In the reader's language. */
  error?: string;
}

/** Ties a control to one value of the `SchemaForm` around it. `name` is a dotted path into the form's values. */
export function useField<Value = string>(name: string, required: boolean = false): FieldState<Value> {
  const [t, errorText] = [useTranslations("form"), useErrorText()];
  const { hookForm, controls, isReadOnly } = useFormAround();
  const { field, fieldState } = useController({ name, control: hookForm.control });
  useEffect(() => {
    controls.set(name, { required });
    return () => void controls.delete(name);
  }, [controls, name, required]);
  const { type, message } = fieldState.error ?? {};
  const error = type === "required" ? t("required") : message && errorText(splitLanguages(message));
  return { value: field.value, onChange: isReadOnly ? () => {} : field.onChange, error };
}

/** One value of the form around it, kept current. */
export function useValue<Value>(name: string): Value {
  return useWatch({ name, control: useFormAround().hookForm.control });
}

type List<Values extends FieldValues> = Pick<UseFieldArrayReturn<Values>, "fields" | "append" | "remove">;

/** A list in the form around it, whose rows are added and removed. */
export function useList(name: string): List<FieldValues> {
  return useListOf(useFormAround(), name);
}

/** The same, for the component that holds the form. */
export function useListOf<Values extends FieldValues, Input>(
  { hookForm, isReadOnly }: SchemaFormState<Values, Input>,
  name: ArrayPath<Values>,
): List<Values> {
  const list = useFieldArray({ name, control: hookForm.control });
  return isReadOnly ? { fields: list.fields, append() {}, remove() {} } : list;
}

/** `className` is the field's, and `controlClassName` the control's. An `error` shows while the form has none. */
type Props<Control extends "input" | "textarea" | "select"> = Omit<FieldProps, "children"> &
  Omit<ComponentProps<Control>, "value" | "onChange"> & { name: string; controlClassName?: string };

function useFieldProps<Rest>({
  label,
  labelHidden,
  hint,
  error,
  className,
  controlClassName,
  ...rest
}: Omit<FieldProps, "children"> & { name: string; required?: boolean; controlClassName?: string } & Rest) {
  const field = useField<string | undefined>(rest.name, rest.required);
  const onChange = (event: { target: { value: string } }): void => field.onChange(event.target.value);
  return [
    { label, labelHidden, hint, error: field.error ?? error, className },
    { ...rest, value: field.value ?? "", onChange, className: controlClassName },
  ] as const;
}

export function TextField(props: Props<"input">): ReactNode {
  const [field, control] = useFieldProps(props);
  const { isReadOnly } = useFormAround();
  const input = useRef<HTMLInputElement>(null);
  // A person or a password manager can fill it in before the page's script has loaded.
  const adoptTyped = useEffectEvent(() => {
    if (input.current && control.value === "" && input.current.value) control.onChange({ target: input.current });
  });
  useLayoutEffect(() => adoptTyped(), []);
  return (
    <Field {...field}>
      <Input ref={input} readOnly={isReadOnly} autoComplete="off" spellCheck={false} {...control} />
    </Field>
  );
}

/** For code, keys and lists, so its type is monospaced. */
export function TextareaField(props: Props<"textarea">): ReactNode {
  const [field, control] = useFieldProps({ controlClassName: "font-mono text-xs", ...props });
  const { isReadOnly } = useFormAround();
  return (
    <Field {...field}>
      <Textarea rows={2} readOnly={isReadOnly} autoComplete="off" spellCheck={false} {...control} />
    </Field>
  );
}

/** Its children are `<option>`s. */
export function SelectField(props: Props<"select">): ReactNode {
  const [field, control] = useFieldProps(props);
  return (
    <Field {...field}>
      <Select {...control} />
    </Field>
  );
}

export function CheckboxField({ name, ...props }: ComponentProps<typeof Checkbox> & { name: string }): ReactNode {
  const { value = false, onChange } = useField<boolean | undefined>(name);
  return (
    <Checkbox
      {...props}
      checked={value}
      onCheckedChange={(checked) => {
        onChange(checked);
        props.onCheckedChange?.(checked);
      }}
    />
  );
}

export function optionsOf<Value extends string>(values: readonly Value[], textOf: (value: Value) => string): ReactNode {
  return values.map((value) => (
    <option key={value} value={value}>
      {textOf(value)}
    </option>
  ));
}
