import { toNestErrors } from "@hookform/resolvers";
import { useMutation, useQueryClient } from "@tanstack/react-query";
import { useEffect, useEffectEvent, useRef, useState } from "react";
import {
  type FieldError,
  type FieldValues,
  get,
  type Path,
  type PathValue,
  type Resolver,
  useForm,
  type UseFormReturn,
} from "react-hook-form";
import type { z } from "zod";
import { isMillraceError } from "@/lib/core/errors";
import { inBothLanguages, plainErrors } from "@/lib/core/validation";

/** The name under which the errors that belong to no control on the page are kept. */
export const WHOLE_FORM = "_form";

interface SchemaFormOptions<Values, Schema extends z.ZodType, Stored> {
  /** What the controls start with. They follow it for as long as nobody has edited them. */
  values: Values;
  /** The API's schema of what is sent. */
  schema: Schema;
  /** Turns the controls' values into the schema's input, where the two differ. */
  toInput?(values: Values): unknown;
  /** The control that answers for a dotted path of the input, or for an error's code, where the names differ. */
  fieldOf?(pathOrCode: string, values: Values): string | undefined;
  /** What `values` were made from. `onSubmit` gets it back as `base`, as it was when the edit began, for its version. */
  stored?: Stored;
  /** Resolves with `false` if nothing was saved after all, so that the edits stay. */
  onSubmit(input: z.output<Schema>, edit: { values: Values; base: Stored }): Promise<unknown>;
  /** False for a form that stores nothing, such as sign-in: it is left without a question, and keeps its values. */
  saves?: boolean;
}

export interface SchemaFormState<Values extends FieldValues = FieldValues, Input = unknown> {
  hookForm: UseFormReturn<Values, unknown, Input>;
  /** The controls on the page, by name. A required one must not be blank, whatever the schema allows. */
  controls: Map<string, { required: boolean }>;
  isUnsaved: boolean;
  isPending: boolean;
  /** It takes no edit while it saves, because the stored values then replace all of its own. */
  isReadOnly: boolean;
  /** The last submit succeeded, and nothing has been edited since. */
  isSuccess: boolean;
  /** What the last submit threw, until the next edit. */
  error: unknown;
  /** That error is shown at the fields. */
  isErrorAtFields: boolean;
  set<Name extends Path<Values>>(this: void, name: Name, value: PathValue<Values, Name>): void;
  setAll(this: void, changes: Partial<Values>): void;
  /** Shows what is wrong, or else gives the input to `use`. For a button such as Test. */
  check(this: void, use: (input: Input) => void): void;
  submit(this: void): void;
  /** Submits against the latest stored version, which replaces what somebody else has saved. */
  overwrite(this: void): void;
  discard(this: void): void;
}

function isBlank(values: FieldValues, name: string): boolean {
  const value: unknown = get(values, name);
  return typeof value === "string" && value.trim() === "";
}

/** The state of a `SchemaForm`. */
export function useSchemaForm<Values extends FieldValues, Schema extends z.ZodType, Stored = undefined>({
  values,
  schema,
  toInput = (given) => given,
  fieldOf,
  stored,
  onSubmit,
  saves = true,
}: SchemaFormOptions<Values, Schema, Stored>): SchemaFormState<Values, z.output<Schema>> {
  const queries = useQueryClient();
  const [controls] = useState(() => new Map<string, { required: boolean }>());
  const base = useRef(stored);
  const isSending = useRef(false);
  const [isErrorAtFields, setErrorAtFields] = useState(false);

  /** A problem shows at its own control, or else at the nearest one that holds it. */
  function errorsOf(problems: { path: PropertyKey[]; message: string }[], given: Values): Record<string, FieldError> {
    const errors: Record<string, FieldError> = {};
    for (const { path, message } of problems) {
      const names = path.map((_, cut) => path.slice(0, path.length - cut).join("."));
      const name = names.map((each) => fieldOf?.(each, given) ?? each).find((each) => controls.has(each));
      errors[name ?? WHOLE_FORM] ??= { type: name && isBlank(given, name) ? "required" : "schema", message };
    }
    // A rule about several fields often fails only because one of them does, so the fields come first.
    const { [WHOLE_FORM]: _, ...placed } = errors;
    return Object.keys(placed).length > 0 ? placed : errors;
  }

  const resolver: Resolver<Values, unknown, z.output<Schema>> = (given, _, options) => {
    const { success, data, error } = schema.safeParse(toInput(given), { error: plainErrors });
    const blanks = [...controls].filter(([name, { required }]) => required && isBlank(given, name));
    if (success && blanks.length === 0) return { values: data, errors: {} };
    const problems = [...blanks.map(([name]) => ({ path: [name], message: "" })), ...(error?.issues ?? [])];
    return { values: {}, errors: toNestErrors(errorsOf(problems, given), options) };
  };
  const hookForm = useForm<Values, unknown, z.output<Schema>>({
    defaultValues: values as never,
    resolver,
    reValidateMode: "onSubmit",
  });
  const { isDirty, errors: shownErrors } = hookForm.formState;

  function showAtFields(error: unknown): void {
    if (!isMillraceError(error)) return setErrorAtFields(false);
    // A request holds a dataset, a source or a webhook under "definition", and the schema begins below that.
    const problems = (error.fields ?? [{ ...error, message: error.message, path: [error.code] }]).map(
      ({ path, message, messageZh }) => ({
        path: path[0] === "definition" ? path.slice(1) : path,
        message: inBothLanguages({ en: message, zh: messageZh }),
      }),
    );
    const { [WHOLE_FORM]: unplaced, ...placed } = errorsOf(problems, hookForm.getValues());
    for (const [name, { message }] of Object.entries(placed))
      hookForm.setError(name as Path<Values>, { type: "server", message });
    setErrorAtFields(!unplaced);
  }

  const save = useMutation({
    mutationFn: (input: z.output<Schema>) =>
      onSubmit(input, { values: hookForm.getValues(), base: base.current as Stored }),
    // Once it counts as unedited, the form takes on what was stored.
    onSuccess: (result) => stored !== undefined && result !== false && hookForm.reset(hookForm.getValues()),
    onError: showAtFields,
    onSettled() {
      isSending.current = false;
      if (saves) void queries.invalidateQueries();
    },
  });

  const followStored = useEffectEvent(() => {
    base.current = stored;
    if (JSON.stringify(hookForm.formState.defaultValues) !== JSON.stringify(values)) hookForm.reset(values);
  });
  const storedText = JSON.stringify([values, stored]);
  useEffect(() => {
    if (!isDirty) followStored();
  }, [isDirty, storedText]);

  // One field can fix the error of another, so an edit has them all checked again.
  const onEdit = useEffectEvent(() => {
    if (save.isError || save.isSuccess) save.reset();
    if (Object.keys(shownErrors).length > 0) void hookForm.trigger();
  });
  useEffect(() => hookForm.watch((_, { name }) => name && onEdit()).unsubscribe, [hookForm]);

  const isReadOnly = saves && save.isPending;
  const set: SchemaFormState<Values>["set"] = (name, value) => {
    if (!isReadOnly) hookForm.setValue(name, value, { shouldDirty: true });
  };
  const check = (use: (input: z.output<Schema>) => void): void => void hookForm.handleSubmit((input) => use(input))();
  const submit = (): void =>
    check((input) => {
      if (isSending.current) return;
      isSending.current = true;
      save.mutate(input);
    });
  return {
    hookForm,
    controls,
    isUnsaved: saves && isDirty && !(save.isSuccess && save.data !== false),
    isPending: save.isPending,
    isReadOnly,
    isSuccess: save.isSuccess,
    error: save.error,
    isErrorAtFields,
    set,
    setAll: (changes) => Object.entries(changes).forEach(([name, value]) => set(name as Path<Values>, value)),
    check,
    submit,
    overwrite() {
      base.current = stored;
      submit();
    },
    discard() {
      save.reset();
      hookForm.reset(values);
    },
  };
}
