import type { DefinitionPart } from "@/components/datasets/use-definition-form";
import { numberIn } from "@/components/ui/typed-number";
import { bodyText } from "@/lib/core/dataset/lookup-body";
import { hasPlaceholder, listOf, oneOrMany } from "@/lib/core/dataset/lookup-values";
import { conditionText, type Lookup, type OriginSettings, type Rule } from "@/lib/core/dataset/lookups";

export const ruleTests = ["in", "notIn", "below", "above", "empty", "notEmpty", "when"] as const;

/** A rule with one test, and its values one on a line, or its expression. */
export interface RuleValues {
  column: string;
  test: (typeof ruleTests)[number];
  values: string;
  reason: string;
  expected: boolean;
}

export const newRule: RuleValues = { column: "", test: "in", values: "", reason: "", expected: false };

/** A rule rejects a record when any of its tests holds, so it is the same as one rule for each. */
function valuesOfRule({ column = "", rejectIf = {}, when, reason, expected = false }: Rule): RuleValues[] {
  if (when) return [{ column, reason, expected, test: "when", values: when }];
  return Object.entries(rejectIf).map(([test, value]) => {
    if (test === "empty") return { column, reason, expected, test: value ? "empty" : "notEmpty", values: "" };
    const lines = [value].flat().map((each) => (each === "" ? '""' : each));
    return { column, reason, expected, test: test as RuleValues["test"], values: lines.join("\n") };
  });
}

const linesOf = (text: string): string[] => text.split("\n").flatMap((line) => line.trim() || []);

function ruleOf({ column, test, values, reason, ...rule }: RuleValues): Rule {
  const expected = rule.expected || undefined;
  if (test === "when") return { when: values.trim(), reason: reason.trim(), expected };
  const listed = linesOf(values).map((line) => (line === '""' ? "" : line));
  const rejectIf =
    test === "empty" || test === "notEmpty"
      ? { empty: test === "empty" }
      : { [test]: test === "in" || test === "notIn" ? listed : values.trim() };
  return { column: column.trim(), rejectIf, reason: reason.trim(), expected };
}

export const numberSettings = ["concurrency", "requestsPerSecond", "timeoutSeconds", "maxReplyBytes"] as const;

export const replyConditions = ["okIf", "notFoundIf"] as const;

/** The text settings that each type of origin needs. */
export const originFields = {
  dataset: ["name", "key"],
  mysql: ["url", "table", "key"],
  redis: ["url", "hash"],
  http: ["url"],
} as const;

const blankOrigin = {
  name: "",
  key: "",
  url: "",
  table: "",
  hash: "",
  method: "GET",
  body: "",
  headers: "",
  notFound: "",
  okIf: "",
  notFoundIf: "",
  concurrency: "",
  requestsPerSecond: "",
  timeoutSeconds: "",
  maxReplyBytes: "",
};
export type OriginField = keyof typeof blankOrigin;

/** One of the dataset's columns, with the origin's column or field that goes with it. */
interface Pair {
  column: string;
  field: string;
}

/** A lookup as its form holds it: all as text. */
export interface LookupValues extends Pick<Lookup, "when" | "onMissing"> {
  match: string;
  /** The matched columns after the first. */
  alsoMatch: Pair[];
  type: OriginSettings["type"];
  origin: typeof blankOrigin;
  add: Pair[];
  expected: boolean;
}

export const newLookup: LookupValues = {
  match: "",
  alsoMatch: [],
  when: "import",
  onMissing: "null",
  type: "dataset",
  origin: blankOrigin,
  add: [{ column: "", field: "" }],
  expected: false,
};

export function valuesOfLookup({ from, add, match, expected = false, ...lookup }: Lookup): LookupValues {
  const { type, ...settings } = from;
  const asText = (value: unknown): string =>
    typeof value !== "object" || Array.isArray(value)
      ? String(value)
      : Object.entries(value!)
          .map((pair) => pair.map(conditionText).join(": "))
          .join("\n");
  const given = Object.entries(settings).map(([setting, value]) => [setting, asText(value)] as const);
  const origin = { ...blankOrigin, ...Object.fromEntries(given) };
  const [first, ...others] = listOf(match);
  const [key = "", ...otherKeys] = from.type === "dataset" || from.type === "mysql" ? listOf(from.key) : [];
  origin.key = key;
  // One field takes a hash's name or a template of keys, which its placeholder tells apart.
  if (from.type === "redis") origin.hash = from.hash ?? from.key!;
  if (from.type === "http" && from.body) Object.assign(origin, { method: "POST", body: bodyText(from.body) });
  const alsoMatch = others.map((column, index) => ({ column, field: otherKeys[index] ?? "" }));
  const filled = Object.entries(add).map(([column, field]) => ({ column, field }));
  return { ...lookup, match: first!, alsoMatch, type, origin, add: filled, expected };
}

/** Reads lines of `name: value`. */
function recordOf(text: string): Record<string, string> | undefined {
  const parts = linesOf(text).map((line) => /^([^:：]*)[:：]?(.*)$/.exec(line)!);
  const pairs = parts.map(([, name, value]) => [name!.trim(), value!.trim()]);
  return pairs.length > 0 ? Object.fromEntries(pairs) : undefined;
}

/** A line may be copied from a reply, as in `"status": "1",`. */
const conditionOf = (text: string): Record<string, string> | undefined =>
  recordOf(text.replace(/^\s*\{?\s*"([^"]+)"\s*:\s*"?(.*?)"?\s*(?:,|(?<!\{)\})?\s*$/gm, "$1: $2"));

function httpSettings({ headers, okIf, notFoundIf, notFound, ...origin }: LookupValues["origin"]): object {
  return {
    ...Object.fromEntries(numberSettings.map((setting) => [setting, numberIn(origin[setting])])),
    ...(origin.method === "POST" && { method: "POST", body: origin.body.trim() || undefined }),
    headers: recordOf(headers),
    okIf: conditionOf(okIf),
    notFoundIf: conditionOf(notFoundIf),
    notFound: notFound.match(/\d+/g)?.map(Number),
  };
}

const namesOf = (names: string[]): string | string[] => oneOrMany(names.map((name) => name.trim()));

function settingsOf({ type, origin, alsoMatch }: LookupValues): object {
  const needed = Object.fromEntries(originFields[type].map((setting) => [setting, origin[setting].trim()]));
  if (type === "http") return { ...needed, ...httpSettings(origin) };
  if (type === "redis") return hasPlaceholder(needed.hash ?? "") ? { url: needed.url, key: needed.hash } : needed;
  return { ...needed, key: namesOf([origin.key, ...alsoMatch.map(({ field }) => field)]) };
}

export function lookupOf(values: LookupValues): Lookup {
  const { match, alsoMatch, when, onMissing, expected, type, add } = values;
  return {
    match: namesOf([match, ...alsoMatch.map(({ column }) => column)]),
    add: Object.fromEntries(add.map(({ column, field }) => [column.trim(), field.trim()])),
    onMissing: when === "after" ? "null" : onMissing,
    expected: expected || undefined,
    when,
    from: { type, ...settingsOf(values) } as OriginSettings,
  };
}

export interface RulesAndLookups {
  rules: RuleValues[];
  lookups: LookupValues[];
}

export const rulesAndLookupsPart: DefinitionPart<RulesAndLookups> = {
  valuesOf: ({ rules, lookups }) => ({ rules: rules.flatMap(valuesOfRule), lookups: lookups.map(valuesOfLookup) }),
  changeOf: ({ rules, lookups }) => ({ rules: rules.map(ruleOf), lookups: lookups.map(lookupOf) }),
  fieldOf(path, { lookups }) {
    const [list, index, part, setting] = path.split(".");
    if (list === "rules" && (part === "rejectIf" || part === "when")) return `rules.${index}.values`;
    if (part !== "from" || !setting) return path;
    return `lookups.${index}.origin.${setting === "key" && lookups[Number(index)]?.type === "redis" ? "hash" : setting}`;
  },
};
