import { useQueryClient } from "@tanstack/react-query";
import { useTranslations } from "next-intl";
import { useEffect, useEffectEvent, useState } from "react";
import type { FieldValues } from "react-hook-form";
import { z } from "zod";
import { api, useApi } from "@/components/api";
import { awaitJob, gotNoAnswer } from "@/components/await-job";
import { useToast } from "@/components/ui/toast";
import { type SchemaFormState, useSchemaForm } from "@/components/ui/use-schema-form";
import { type Definition, definitionSchema } from "@/lib/core/dataset/definition";
import type { Wording } from "@/lib/core/errors";
import { wordingSchema } from "@/lib/core/failure";
import type { VersionedDefinition } from "@/lib/features/datasets/describe";
import type { JobView } from "@/lib/runtime/jobs/job-view";

/** What the editor on each tab of a dataset's page is given. */
export interface EditorProps {
  stored: VersionedDefinition;
  hasRows: boolean;
}

/** The part of a definition that a form edits. */
export interface DefinitionPart<Values> {
  valuesOf(this: void, definition: Definition): Values;
  changeOf(this: void, values: Values): Partial<Definition>;
  fieldOf?(this: void, path: string, values: Values): string | undefined;
}

export interface DefinitionFormState<Values extends FieldValues> extends SchemaFormState<Values, Definition> {
  /** The job that changes the stored rows, while it runs. */
  job?: JobView;
  /** What the change would lose, while that waits for an answer. */
  question?: { effects: Wording[]; answer(this: void, yes: boolean): void };
  /** The last save got no answer, so it may have been stored. */
  isInDoubt: boolean;
}

const same = (a: unknown, b: unknown): boolean => JSON.stringify(a) === JSON.stringify(b);
const columnNames = ({ columns }: Definition): string[] => columns.flatMap(({ name, ignore }) => (ignore ? [] : name));

/**
 * The definition as it is now, so that what somebody else has saved in another part stays. Its version is that of
 * `base`, which the server then refuses, if they changed this part or took away a column that it may name.
 */
export async function readForEdit(
  base: VersionedDefinition,
  partOf: (definition: Definition) => unknown,
): Promise<Pick<VersionedDefinition, "definition" | "version">> {
  const { definition, version } = await api("GET /datasets/:dataset/definition", { dataset: base.definition.name });
  const names = columnNames(definition);
  const keepsColumns = columnNames(base.definition).every((name) => names.includes(name));
  const fits = keepsColumns && same(partOf(definition), partOf(base.definition));
  return { definition, version: fits ? version : base.version };
}

/** Whether `stored` has every value of `sent`. The server fills others in, and drops a column's former name. */
function holds(stored: unknown, sent: unknown): boolean {
  if (typeof sent !== "object" || sent === null) return sent === undefined || sent === stored;
  if (typeof stored !== "object" || stored === null) return false;
  if (Array.isArray(sent) && sent.length !== Object.keys(stored).length) return false;
  return Object.entries(sent).every(([key, value]) => key === "was" || holds(Reflect.get(stored, key), value));
}

/** The state of a `DefinitionForm`. */
export function useDefinitionForm<Values extends FieldValues>(
  stored: VersionedDefinition,
  { valuesOf, changeOf, fieldOf }: DefinitionPart<Values>,
): DefinitionFormState<Values> {
  const [t, toast, queries] = [useTranslations("common"), useToast(), useQueryClient()];
  const dataset = stored.definition.name;
  const [job, setJob] = useState<JobView>();
  const [question, setQuestion] = useState<DefinitionFormState<Values>["question"]>();
  const [sent, setSent] = useState<{ change: Partial<Definition>; version: string }>();

  /** Gives what the change would lose, if it was not made for that reason. */
  async function save(
    change: Partial<Definition>,
    base: VersionedDefinition,
    yes: boolean,
  ): Promise<Wording[] | false> {
    const { definition, version } = await readForEdit(base, valuesOf);
    setSent({ change, version });
    const applied = await api("POST /datasets", {
      definition: { ...definition, ...change },
      version,
      yes,
      wait: false,
    });
    if (applied.job === undefined) return false;
    const { state, result } = await awaitJob(applied.job, setJob).finally(() => setJob(undefined));
    return state === "skipped" && z.object({ effects: z.array(wordingSchema) }).parse(result).effects;
  }

  const form = useSchemaForm({
    values: valuesOf(stored.definition),
    stored,
    schema: definitionSchema,
    toInput: (values) => ({ ...stored.definition, ...changeOf(values) }),
    fieldOf,
    async onSubmit(_, { values, base }) {
      setSent(undefined);
      const effects = await save(changeOf(values), base, false);
      if (effects) {
        const agreed = await new Promise<boolean>((answer) => setQuestion({ effects, answer }));
        setQuestion(undefined);
        if (!agreed) return false;
        await save(changeOf(values), base, true);
      }
      await queries.invalidateQueries({ queryKey: ["GET /datasets/:dataset/definition"] });
      return toast.done(t("saved"));
    },
  });

  // After a save that got no answer, the stored definition is watched for the change to turn up.
  const isInDoubt = sent !== undefined && form.error !== null && gotNoAnswer(form.error);
  useApi("GET /datasets/:dataset/definition", { dataset }, { enabled: isInDoubt, refetchInterval: 1000 });
  const hasTurnedUp = isInDoubt && stored.version !== sent.version && holds(stored.definition, sent.change);
  const onTurnedUp = useEffectEvent(() => {
    form.discard();
    toast.done(t("saved"));
  });
  useEffect(() => {
    if (hasTurnedUp) onTurnedUp();
  }, [hasTurnedUp]);

  return { ...form, job, question, isInDoubt };
}
