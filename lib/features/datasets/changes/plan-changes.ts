import { badColumnName, timeOfWrongType } from "@/lib/convert/errors";
import { FILE_NAME, findTarget } from "@/lib/convert/plan/match";
import { unknownColumn } from "@/lib/convert/transform/errors";
import type { ColumnDefinition, Definition } from "@/lib/core/dataset/definition";
import type { Column, Layout } from "@/lib/core/dataset/layout";
import { columnRules, filledColumns } from "@/lib/core/dataset/lookup-order";
import { listOf, oneOrMany } from "@/lib/core/dataset/lookup-values";
import { ColumnNamer, sameName } from "@/lib/core/values/names";
import type { ColumnType } from "@/lib/core/values/types";
import { assertSameSettings, fixedSettingsOf } from "../fixed-settings";
import { columnInUse, nameInUse, timeNotFromFiles, timeTypeFixed, unknownFormerName } from "./errors";

export interface ColumnChange {
  stored: Column;
  /** Null if it is left out. */
  name: string | null;
  label: string;
  /** Given only if it differs from the stored one. */
  type?: ColumnType;
  /** Nobody set the type: the column is to be the time, and becomes a date if no value has a time of day. */
  orDate?: boolean;
}

export interface ChangePlan {
  /** Its time, key, rules and lookups call the columns by their new names, and each rename is spelled out. */
  definition: Definition;
  changes: ColumnChange[];
  /** Given only if the rows are to be stored by another time column, which is named as it is now, or by none. */
  newTime?: Column | null;
}

/** The stored column that an entry of the definition is about. */
export function storedFor(
  { name, was, from }: ColumnDefinition,
  listed: ColumnDefinition[],
  { columns }: Layout,
): Column | undefined {
  const named = (wanted: string): Column | undefined => columns.find((column) => sameName(column.name, wanted));
  // A column that is found only under its new name has been renamed already.
  if (was !== undefined) return named(was) ?? named(name);
  // A new name for a header whose old one is listed no more is a rename too.
  const unlisted = columns.filter((column) => !listed.some((entry) => sameName(entry.was ?? entry.name, column.name)));
  const sameSource = (column: Column): boolean =>
    JSON.stringify(column.from) === JSON.stringify(from) || column.name === from;
  return named(name) ?? (from === undefined ? undefined : unlisted.find(sameSource));
}

/** Refuses the rename of a column that is neither stored nor declared in `before`, under its old or its new name. */
export function assertFormerNames({ columns }: Definition, layout: Layout, before: Definition): void {
  const stored = layout.columns.map(({ name }) => name);
  const known = [...stored, ...before.columns.map(({ name }) => name)];
  for (const { was, name } of columns) {
    if (was !== undefined && !known.some((each) => sameName(each, was) || sameName(each, name)))
      throw unknownFormerName(was, stored);
  }
}

function renamedIn(definition: Definition, rename: (name: string) => string): Definition {
  return {
    ...definition,
    time: definition.time && rename(definition.time),
    key: definition.key.map(rename),
    rules: definition.rules.map((rule) => ({ ...rule, column: rule.column && rename(rule.column) })),
    lookups: definition.lookups.map((lookup) => ({
      ...lookup,
      match: oneOrMany(listOf(lookup.match).map(rename)),
      add: Object.fromEntries(Object.entries(lookup.add).map(([name, field]) => [rename(name), field])),
    })),
  };
}

/** Carries out the renames of a dataset that has no rows. `from` keeps the header that files use. */
export function withRenames(given: Definition, before: Definition): Definition {
  const renames = new Map(given.columns.flatMap(({ was, name }) => (was === undefined ? [] : [[was, name]])));
  const filled = filledColumns(before.lookups);
  const columns = given.columns.map((column) => {
    const { was, name, from } = column;
    if (was === undefined || was === name || filled.includes(was)) return column;
    const former = before.columns.find((other) => sameName(other.name, was) || sameName(other.name, name));
    return { ...column, from: from ?? former?.from ?? was };
  });
  return renamedIn({ ...given, columns }, (name) => renames.get(name) ?? name);
}

/** The layout with the changes' names and labels, and without the columns that are left out. */
export function renamedLayout(layout: Layout, changes: ColumnChange[]): Layout {
  const changeOf = (name: string): ColumnChange | undefined => changes.find(({ stored }) => stored.name === name);
  const rename = (name: string): string => changeOf(name)?.name ?? name;
  const columns = layout.columns.flatMap((column) => {
    const { name, label } = changeOf(column.name) ?? column;
    return name === null ? [] : { ...column, name, label };
  });
  return { ...layout, columns, time: layout.time && rename(layout.time), key: layout.key.map(rename) };
}

function assertAllowed({ definition, changes }: ChangePlan, layout: Layout): void {
  const { rules, lookups } = definition;
  const used = [
    ...columnRules(rules).map(({ column }) => column),
    ...lookups.flatMap(({ match }) => match),
    ...filledColumns(lookups),
  ];
  const after = renamedLayout(layout, changes).columns.map(({ name }) => name);
  for (const { stored, name, type } of changes) {
    const needed = [layout.time, ...layout.key, ...used.map((other) => findTarget(layout.columns, other)?.name)];
    if (name === null && (needed.includes(stored.name) || after.length === 0)) throw columnInUse(stored.name);
    if (type && stored.name === layout.time) throw timeTypeFixed(stored.name);
    if (name === null || name === stored.name) continue;
    const usable = new ColumnNamer([]).name(name);
    if (usable !== name) throw badColumnName(name, usable);
    const others = [
      ...layout.columns.flatMap((column) => (column === stored ? [] : column.name)),
      ...after.toSpliced(after.indexOf(name), 1),
    ];
    if (new ColumnNamer(others).name(name) !== name) throw nameInUse(name);
  }
}

function timeColumnOf({ columns }: Layout, name: string): Column {
  const column = findTarget(columns, name) ?? columns.find(({ label }) => label === name);
  if (!column)
    throw unknownColumn(
      name,
      columns.map((known) => known.name),
    );
  return column;
}

/** The stored column that is to be the time, under its new name `time`. If it needs a type for that, `changes` get one. */
function planNewTime(time: string, layout: Layout, changes: ColumnChange[]): Column {
  let change = changes.find(({ name }) => name === time);
  const stored = change?.stored ?? timeColumnOf(layout, time);
  if (stored.from === undefined || stored.from === FILE_NAME) throw timeNotFromFiles(time);
  const type = change?.type ?? stored.type;
  if (type === "date" || type === "timestamp") return stored;
  if (change?.type || type === "boolean") throw timeOfWrongType(time, type);
  if (!change) changes.push((change = { stored, name: time, label: stored.label }));
  Object.assign(change, { type: "timestamp", orDate: true });
  return stored;
}

/** What it takes to make a dataset's stored columns those of a definition. Once that is done, it finds nothing. */
export function planChanges(given: Definition, layout: Layout): ChangePlan {
  const changes: ColumnChange[] = [];
  const seen = new Set<Column>();
  const columns = given.columns.flatMap((entry): ColumnDefinition[] => {
    const { was, ...kept } = entry;
    const stored = storedFor(entry, given.columns, layout);
    if (!stored) return [entry];
    if (seen.has(stored)) throw nameInUse(stored.name);
    seen.add(stored);
    const name = was === undefined && sameName(entry.name, stored.name) ? stored.name : entry.name;
    const label = entry.label ?? (name === stored.name ? stored.label : name);
    const type = entry.guessed || entry.ignore || entry.type === stored.type ? undefined : entry.type;
    if (entry.ignore || type || name !== stored.name || label !== stored.label) {
      changes.push({ stored, name: entry.ignore ? null : name, label, type });
    }
    // `from` keeps the header that files use for a renamed column.
    const from = entry.from ?? (stored.from === name ? undefined : stored.from);
    if (entry.ignore) return stored.from === undefined ? [] : [{ name, from, ignore: true }];
    return [{ ...kept, name, from, was: name === stored.name ? undefined : stored.name }];
  });

  const next = renamedLayout(layout, changes);
  const renames = new Map(changes.map(({ stored, name }) => [stored.name, name]));
  for (const { was, name } of given.columns) if (was !== undefined) renames.set(was, name);
  // A definition from before a rename calls the column by its header.
  const byHeader = (name: string): string | undefined =>
    columns.some((column) => column.name === name) ? name : findTarget(next.columns, name)?.name;
  const definition = renamedIn({ ...given, columns }, (name) => renames.get(name) ?? byHeader(name) ?? name);
  assertAllowed({ definition, changes }, layout);
  const time = definition.time === undefined ? next.time : definition.time && timeColumnOf(next, definition.time).name;
  const newTime = time === next.time ? undefined : time === null ? null : planNewTime(time, layout, changes);
  const key = definition.key.length ? definition.key : undefined;
  assertSameSettings(given.name, fixedSettingsOf(next), { key, zone: definition.zone }, next);
  return { definition: { ...definition, ...fixedSettingsOf(next), time }, changes, newTime };
}
