import type { ImportOptions } from "@/lib/features/imports/schemas";
import { splitAnswers } from "@/lib/features/imports/answers";
import type { ColumnChoice } from "@/lib/features/imports/uploads/column-choice";
import type { Preview } from "@/lib/features/imports/uploads/preview-view";
import {
  splitOptions,
  withDataset,
  withDraft,
  withItem,
  withItems,
  withOwnDraft,
  withSelections,
  withStaleChecks,
} from "./queue/edits";
import { optionsOf, type PlannedItem, readSettingsOf } from "./queue/plan";
import type { Draft, Item, OwnOptions, QueueState } from "./queue/state";
import type { Uploads } from "./use-uploads";

/** Changes the choices for the item on show. Those about the dataset are shared with its other items. */
export interface DraftEditor {
  /** Its options include the item's own. */
  draft: Pick<Draft, "dataset" | "naming" | "columns"> & {
    options: ImportOptions;
    remember: boolean;
    writesPattern?: boolean;
  };
  /** How many other items are known to go to the same dataset. */
  companions: number;
  /** The same, with those whose headers could not be read yet. */
  others: number;
  /** The sheets that the list takes from this item's workbook. */
  takenSheets: string[];
  /** Keeps the read settings and drops the column choices. */
  setDataset(name: string): void;
  /** Changes the new dataset's name and keeps every choice. */
  setName(name: string): void;
  setOptions(options: ImportOptions): void;
  setRemember(remember: boolean): void;
  writePattern(): void;
  /** Replaces the choice for `from`. `was` is the column's old name, so that the time and key can follow a rename. */
  setColumn(from: string[], choice: ColumnChoice | null, was?: string): void;
  /** Takes a header from the table's column `was`, and gives it to the column `now` or else leaves it out. */
  mapHeader(header: string, was: string | undefined, now: string | undefined, format?: string): void;
  /** Makes an item for each of several sheets, tables or lists. */
  take(selections: OwnOptions[]): void;
  /** Gives the dataset's other items this one's reading settings, but not its answers. */
  shareSettings(): void;
  /** Lets this item go to another dataset than the others. */
  separate(): void;
  checkAgain(): void;
}

export interface PreviewProps {
  preview: Preview;
  editor: DraftEditor;
}

export function choiceFor({ columns }: Pick<Draft, "columns">, from: string[]): ColumnChoice | undefined {
  return columns.find((choice) => sameSource(choice, from));
}

function sameSource(choice: ColumnChoice, from: string[]): boolean {
  return JSON.stringify([choice.from].flat()) === JSON.stringify(from);
}

function withColumn(draft: Draft, from: string[], choice: ColumnChoice | null, was: string | undefined): Draft {
  const taken = [choice?.from ?? []].flat();
  const others = draft.columns.filter(
    (other) => !sameSource(other, from) && !taken.some((header) => sameSource(other, [header])),
  );
  const now = choice?.ignore ? undefined : (choice?.name ?? from[0]);
  const follow = (name: string | undefined): string | undefined => (name !== undefined && name === was ? now : name);
  const { time, key } = draft.options;
  const options = { ...draft.options, time: follow(time), key: key?.flatMap((name) => follow(name) ?? []) };
  return { ...draft, options, columns: choice ? [...others, choice] : others };
}

function withMapping(
  draft: Draft,
  from: string,
  was: string | undefined,
  now: string | undefined,
  format?: string,
): Draft {
  const isSuperseded = (other: ColumnChoice): boolean =>
    (other.name !== undefined && (other.name === was || other.name === now)) ||
    (sameSource(other, [from]) && (other.name === undefined || !other.ignore));
  const others = draft.columns.filter((other) => !isSuperseded(other));
  // A column takes the header of its own name unless it is left out.
  const released = was !== undefined || now === undefined ? [{ from, name: was, ignore: true }] : [];
  return { ...draft, columns: [...others, ...released, ...(now === undefined ? [] : [{ from, name: now, format }])] };
}

export function editorOf({ queue, state: { items } }: Uploads, { item, shared }: PlannedItem): DraftEditor {
  const { key, draft: draftKey } = item;
  const { dataset, naming, columns } = shared.draft;
  const latest = (state: QueueState): Item => state.items.find((each) => each.key === key) ?? item;
  const editDraft = (edit: (draft: Draft) => Partial<Draft>): void =>
    queue.update((state) => withDraft(state, draftKey, edit(state.drafts[draftKey]!)));
  const isOther = (other: Item): boolean => other.draft === draftKey && other.key !== key && !other.pending;
  const ofSameFile = items.filter(({ file, entry }) => file === item.file && entry?.index === item.entry?.index);

  function setOptions(options: ImportOptions): void {
    const [ofDataset, own] = splitOptions(options);
    queue.update((state) =>
      withItem(withDraft(state, draftKey, { options: { ...state.drafts[draftKey]!.options, ...ofDataset } }), key, {
        options: { ...latest(state).options, ...own },
        // A remedy has been applied, and only the next import can tell whether it helped.
        ...(item.failure?.remedies?.some(({ name }) => name in options) && { failure: undefined }),
      }),
    );
  }

  return {
    draft: {
      dataset,
      naming,
      columns,
      options: optionsOf(item, shared),
      remember: shared.kept?.item === key,
      writesPattern: item.writesPattern,
    },
    companions: items.filter((other) => isOther(other) && other.placed).length,
    others: items.filter(isOther).length,
    takenSheets: ofSameFile.flatMap(({ options, check }) => options.sheet ?? check?.preview?.read.sheet ?? []),
    setDataset: (name) => queue.update((state) => withDataset(state, draftKey, name)),
    setName: (name) => editDraft(() => ({ dataset: name, naming: true, chosen: true })),
    setOptions,
    setRemember: (remember) => editDraft(() => ({ remember: remember && key })),
    writePattern() {
      queue.update((state) => withItem(state, key, { writesPattern: true }));
      setOptions({ format: "log" });
    },
    setColumn: (from, choice, was) => editDraft((draft) => withColumn(draft, from, choice, was)),
    mapHeader: (...mapping) => editDraft((draft) => withMapping(draft, ...mapping)),
    take: (selections) => queue.update((state) => withSelections(state, key, selections)),
    shareSettings() {
      const settings = splitAnswers(readSettingsOf(item)).others;
      queue.update((state) =>
        withItems(state, (other) => isOther(other) && { options: { ...other.options, ...settings } }),
      );
    },
    separate: () =>
      queue.update((state) => {
        // Proposing a dataset could lead straight back to the one that it is leaving.
        const moved = withItem(withOwnDraft(state, [key]), key, { placed: true, check: item.check });
        return withDataset(moved, latest(moved).draft, "");
      }),
    checkAgain: () => queue.update(withStaleChecks),
  };
}
