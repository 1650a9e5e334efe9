"use client";

import { useTranslations } from "next-intl";
import Link from "next/link";
import { type ReactNode, useId } from "react";
import { z } from "zod";
import { datasetHref } from "@/components/hrefs";
import { useHasRole } from "@/components/shell/caller";
import { Button } from "@/components/ui/button";
import { TextField } from "@/components/ui/form-fields";
import { Suggestions } from "@/components/ui/input";
import { Callout, NoticeText, RemedyButtons, type RemedyHandlers } from "@/components/ui/notice";
import { SchemaForm, SubmitButton } from "@/components/ui/schema-form";
import type { Tone } from "@/components/ui/tone";
import { useSchemaForm } from "@/components/ui/use-schema-form";
import { readSettingsSchema } from "@/lib/core/dataset/read-settings";
import type { Notice, Remedy } from "@/lib/core/errors";
import { detailsOf } from "./details";
import type { DraftEditor, PreviewProps } from "./draft-editor";
import { isSetting, SUGGESTIONS } from "./reading-words";

/** The settings that a person can type in beside an error. Widths and patterns have a card of their own. */
const TYPED = [
  "maxRejects",
  "encoding",
  "delimiter",
  "records",
  "year",
  "table",
  "skipLines",
  "skipAfterHeader",
] as const;
type TypedSetting = (typeof TYPED)[number];

function SettingForm({ setting, editor }: { setting: TypedSetting; editor: DraftEditor }): ReactNode {
  const t = useTranslations("upload");
  const listId = useId();
  const schema = readSettingsSchema.shape[setting].unwrap();
  const form = useSchemaForm({
    values: { value: String(editor.draft.options[setting] ?? "") },
    schema: z.object({ value: schema }),
    toInput({ value }) {
      const text = setting === "delimiter" ? value : value.normalize("NFKC").trim();
      return { value: schema.type === "number" && text !== "" ? Number(text) : text };
    },
    onSubmit: async ({ value }) => editor.setOptions({ [setting]: value }),
    saves: false,
  });
  const isLimit = setting === "maxRejects";
  return (
    <SchemaForm form={form} className="mt-2 mb-1 flex-row flex-wrap items-start gap-2">
      <TextField
        name="value"
        list={listId}
        label={t(`reading.${setting}`)}
        hint={isLimit && t("remedy.limitHint")}
        className="w-64"
      />
      <Suggestions id={listId} values={SUGGESTIONS[setting] ?? []} />
      <div className="mt-6 flex gap-2">
        <SubmitButton variant="secondary">{t("question.apply")}</SubmitButton>
        {isLimit && <Button onClick={() => editor.setOptions({ maxRejects: "100%" })}>{t("remedy.noLimit")}</Button>}
      </div>
    </SchemaForm>
  );
}

/** The remedies that one click applies, or that lead to a control on this page. */
function handlersOf(notice: Notice, { preview: { dataset }, editor }: PreviewProps): RemedyHandlers {
  const handlers: RemedyHandlers = {};
  const set = (name: string) => (value: Remedy["value"]) => editor.setOptions({ [name]: value });
  const focus = (name: string) => () => document.querySelector<HTMLElement>(`[data-choice=${name}]`)?.focus();
  const { added } = detailsOf(notice);
  const isOpen = !dataset.bound && !dataset.table;
  for (const { name, value } of notice.remedies ?? []) {
    if (value !== undefined && (isSetting(name) || name === "replaces" || name === "onDuplicate"))
      handlers[name] = set(name);
    else if (name === "widths") handlers[name] = () => editor.setOptions({ format: "fixed" });
    else if (name === "pattern") handlers[name] = editor.writePattern;
    else if (name === "key" && !dataset.bound) handlers[name] = focus("key");
    else if (name === "noTime" && isOpen) handlers[name] = () => editor.setOptions({ time: undefined, noTime: true });
    else if ((name === "time" || name === "dataset.time") && isOpen)
      handlers[name] =
        typeof value === "string" ? () => editor.setOptions({ time: value, noTime: undefined }) : focus("time");
    else if (name === "dataset.columns.ignore" && added.length > 0)
      handlers[name] = () => added.forEach((from) => editor.setColumn([from], { from, ignore: true }));
    else if (name === "undoImport") handlers[name] = () => window.open(`/imports/${value}`);
  }
  return handlers;
}

interface NoticeProps extends PreviewProps {
  notice: Notice;
  tone?: Tone;
  title?: string;
}

/** An error or a warning, with a button or a field for each way forward. */
export function NoticeWithRemedies({ notice, tone = "danger", title, ...props }: NoticeProps): ReactNode {
  const t = useTranslations("upload.remedy");
  const common = useTranslations("common");
  const isAdmin = useHasRole("admin");
  const { preview, editor } = props;
  const { remedies = [] } = notice;
  const handlers = handlersOf(notice, props);
  const typed = TYPED.filter((setting) => remedies.some(({ name, value }) => name === setting && value === undefined));
  const buttons = remedies.filter(
    ({ name, value }) => value !== undefined || !typed.some((setting) => setting === name),
  );
  const inDefinition =
    preview.dataset.exists && remedies.some(({ name }) => name.startsWith("dataset.") && !handlers[name]);
  // A definition, a grant or a connection can be put right elsewhere while this page waits.
  const mayClear = notice === preview.problem && (inDefinition || preview.dataset.table !== undefined);
  const checkAgain = (
    <Button size="sm" onClick={editor.checkAgain}>
      {common("tryAgain")}
    </Button>
  );
  const settingsLink = (words: ReactNode): ReactNode => (
    <Link className="link" target="_blank" href={datasetHref(preview.dataset.name)}>
      {words}
    </Link>
  );
  return (
    <Callout tone={tone} title={title} action={mayClear && checkAgain}>
      <p className="whitespace-pre-line">
        <NoticeText notice={notice} />
      </p>
      {inDefinition && <p>{t.rich(isAdmin ? "inSettings" : "askAdmin", { link: settingsLink })}</p>}
      {typed.map((setting) => (
        <SettingForm key={setting} setting={setting} editor={editor} />
      ))}
      <div className="flex flex-wrap gap-x-2">
        <RemedyButtons remedies={buttons} onRemedy={handlers} />
        {/* The shared label promises an import, which only the page's own button starts. */}
        {remedies.some(({ name }) => name === "force") && (
          <Button size="sm" className="mt-2" onClick={() => editor.setOptions({ force: true })}>
            {t("force")}
          </Button>
        )}
      </div>
    </Callout>
  );
}
