"use client";

import { useTranslations } from "next-intl";
import { type ReactNode, useId } from "react";
import { Checkbox } from "@/components/ui/checkbox";
import { Field } from "@/components/ui/field";
import { Input, Select, Suggestions } from "@/components/ui/input";
import type { ReadSettings } from "@/lib/core/dataset/read-settings";
import { FORMAT_SETTINGS, formatOf } from "@/lib/formats/settings";
import { type Setting, SUGGESTIONS, valueText, type Words } from "./reading-words";
import { WidthsField } from "./widths-field";

interface ReadingFieldsProps {
  options: ReadSettings;
  setOptions(change: ReadSettings): void;
  /** What was detected in the previewed file, and its sheets if it is a workbook. */
  read?: ReadSettings;
  sheets?: string[];
  /** The page has the widths and the pattern in a card of their own. */
  hasLayoutCard?: boolean;
  /** Beside the last checkbox. */
  children?: ReactNode;
}

export function ReadingFields({
  options,
  setOptions,
  read = {},
  sheets = [],
  hasLayoutCard = false,
  children,
}: ReadingFieldsProps): ReactNode {
  const t = useTranslations("upload.reading") as Words;
  const listId = useId();
  const auto = (setting: Setting): string =>
    options[setting] === undefined && read[setting] !== undefined
      ? t("autoIs", { value: valueText(t, setting, read[setting]) })
      : t("auto");

  const choice = (setting: Setting, values: Array<string | boolean>): ReactNode => (
    <Field label={t(setting)}>
      <Select
        value={String(options[setting] ?? "")}
        onChange={({ target }) => setOptions({ [setting]: values.find((value) => String(value) === target.value) })}
      >
        <option value="">{auto(setting)}</option>
        {values.map((value) => (
          <option key={String(value)} value={String(value)}>
            {valueText(t, setting, value)}
          </option>
        ))}
      </Select>
    </Field>
  );
  const typed = (setting: Setting): ReactNode => (
    <Field label={t(setting)}>
      <Input
        list={`${listId}-${setting}`}
        value={String(options[setting] ?? "")}
        placeholder={auto(setting)}
        spellCheck={false}
        onChange={({ target }) => setOptions({ [setting]: target.value || undefined })}
      />
      <Suggestions id={`${listId}-${setting}`} values={SUGGESTIONS[setting] ?? []} />
    </Field>
  );
  const count = (setting: Setting, min = 0): ReactNode => (
    <Field label={t(setting)}>
      <Input
        type="number"
        min={min}
        value={String(options[setting] ?? "")}
        placeholder={auto(setting)}
        onChange={({ target }) => setOptions({ [setting]: target.value ? Number(target.value) : undefined })}
      />
    </Field>
  );

  const isText = sheets.length === 0;
  const has = (setting: keyof ReadSettings): boolean =>
    FORMAT_SETTINGS[formatOf(options) ?? read.format ?? "csv"].includes(setting);
  return (
    <div className="flex flex-col gap-4">
      <div className="grid grid-cols-[repeat(auto-fill,minmax(11rem,1fr))] gap-4">
        {isText ? choice("format", Object.keys(FORMAT_SETTINGS)) : choice("sheet", sheets)}
        {isText && typed("encoding")}
        {isText && has("delimiter") && typed("delimiter")}
        {isText && has("quote") && choice("quote", ["double", "single", "none"])}
        {isText && has("escape") && choice("escape", ["doubled", "backslash"])}
        {has("header") && choice("header", [true, false])}
        {has("records") && typed("records")}
        {!hasLayoutCard && has("pattern") && <div className="col-span-full">{typed("pattern")}</div>}
        {!hasLayoutCard && has("widths") && (
          <WidthsField
            widths={options.widths}
            onChange={(widths) => setOptions({ widths })}
            className="sm:col-span-2"
          />
        )}
        {has("year") && count("year", 1000)}
        {has("table") && count("table", 1)}
        {has("skipLines") && count("skipLines")}
        {has("skipAfterHeader") && count("skipAfterHeader")}
        {has("skipFooter") && count("skipFooter")}
        {choice("decimalMark", [".", ","])}
        {choice("dateOrder", ["dmy", "mdy"])}
        {typed("maxRejects")}
      </div>
      <div className="flex flex-wrap items-center gap-x-6 gap-y-2">
        {isText && has("padShortRows") && (
          <Checkbox
            label={t("padShortRows")}
            checked={options.padShortRows ?? false}
            onCheckedChange={(on) => setOptions({ padShortRows: on || undefined })}
          />
        )}
        {children}
      </div>
    </div>
  );
}
