// What to ask the server about each item, and how each stands. All of it follows from the list.
import { datasetNameSchema } from "@/lib/core/dataset/definition";
import type { ReadSettings } from "@/lib/core/dataset/read-settings";
import { agreedAnswers, splitAnswers } from "@/lib/features/imports/answers";
import type { Preview } from "@/lib/features/imports/uploads/preview-view";
import type { Input } from "@/server/api/client";
import { fileOf, type Item, leadOf, type QueueState, type Shared } from "./state";

type PreviewInput = Input<"POST /uploads/:id/preview">;

export interface Reader {
  /** The browser's, for a dataset that has none yet. */
  zone: string;
  isAdmin: boolean;
}

export type Status = "unchecked" | "question" | "imported" | "lookalike" | "ready";

export interface PlannedItem {
  item: Item;
  shared: Shared;
  request: PreviewInput;
  /** The server is to propose the dataset, avoiding these names. */
  proposes?: { taken: string[] };
  /** Its check answers `request`. */
  isCurrent: boolean;
  /** By its latest check, even if that is not current. */
  status: Status;
  /** An earlier item for the same dataset that begins with the same records. */
  lookalike?: Item;
}

export const keyOf = (request: PreviewInput): string => JSON.stringify(request);
export const isUsableName = (name: string | undefined): name is string => datasetNameSchema.safeParse(name).success;

/** A file is cut where the person saw the cuts, also if they were only proposed. */
export function readSettingsOf({ options, check }: Item): ReadSettings {
  const { force: _, replaces: __, ...settings } = options;
  const widths = settings.widths ?? (settings.format === "fixed" ? check?.preview?.read.widths : undefined);
  return widths ? { ...settings, widths } : settings;
}

/** A new dataset keeps widths and patterns unless told otherwise, because its next file cannot be read without them. */
function keptSettings(state: QueueState, draftKey: number, { isAdmin }: Reader): Shared["kept"] {
  const { remember } = state.drafts[draftKey]!;
  const hasLayout = ({ placed, options, check }: Item): boolean =>
    Boolean(placed && check?.preview?.text && !check.preview.dataset.exists && (options.format ?? options.pattern));
  const item = state.items.find(
    (each) => each.draft === draftKey && (remember === undefined ? hasLayout(each) : each.key === remember),
  );
  if (!item || (item.check?.preview?.dataset.exists && !isAdmin)) return undefined;
  const settings = readSettingsOf(item);
  return { item: item.key, settings: remember === undefined ? splitAnswers(settings).others : settings };
}

function sharedOf(state: QueueState, draftKey: number, reader: Reader): Shared {
  // A workbook whose sheets go to several datasets has no one answer to give.
  const files = new Set(state.items.filter(({ draft }) => draft === draftKey).map(({ file }) => file));
  const answers = state.items.filter(({ file }) => files.has(file)).map(({ options }) => splitAnswers(options).answers);
  return {
    draft: state.drafts[draftKey]!,
    kept: keptSettings(state, draftKey, reader),
    ifAsked: agreedAnswers(answers),
  };
}

/** The dataset's choices and the settings that it is to keep, with the item's own on top. */
export function optionsOf(item: Item, { draft, kept }: Shared): NonNullable<PreviewInput["options"]> {
  const own = Object.entries(item.options).filter(([, value]) => value !== undefined);
  return { ...(kept?.item !== item.key && kept?.settings), ...draft.options, ...Object.fromEntries(own) };
}

/** Without a key, two files with the same first records would double them. With one, only the same file is skipped. */
function beginningOf({ file, entry }: Item, state: QueueState, { dataset, key, rows }: Preview): string {
  const size =
    key.length > 0 ? (entry ? `${file}/${entry.index}` : state.files.find((each) => each.key === file)!.size) : 0;
  return JSON.stringify([dataset.name, size, rows.slice(0, 5).map(({ values }) => values)]);
}

function statusOf({ check }: Item, { draft }: Shared, isLookalike: boolean): Status {
  if (!check) return "unchecked";
  const { error, preview } = check;
  if (error || !preview || preview.problem || !isUsableName(draft.dataset)) return "question";
  return preview.sameAs ? "imported" : isLookalike ? "lookalike" : "ready";
}

/** In the list's order. Each item is checked against the layout that the items before it will leave. */
export function planItems(state: QueueState, reader: Reader): PlannedItem[] {
  const layouts = { ...state.layouts };
  const sharedByDraft = new Map<number, Shared>();
  const proposals = new Map<Item, PlannedItem["proposes"]>();
  const beginnings = new Map<string, Item>();
  const planned = new Map<Item, PlannedItem>();
  // Items that are pending will be imported first.
  for (const item of state.items.toSorted((a, b) => Number(!a.pending) - Number(!b.pending))) {
    if (!sharedByDraft.has(item.draft)) {
      const taken = [...sharedByDraft.values()].flatMap(({ draft }) => draft.dataset ?? []);
      if (!state.drafts[item.draft]!.chosen) proposals.set(leadOf(state, item.draft), { taken });
      sharedByDraft.set(item.draft, sharedOf(state, item.draft, reader));
    }
    const proposes = proposals.get(item);
    const shared = item.pending ?? sharedByDraft.get(item.draft)!;
    const { dataset, columns } = shared.draft;
    const folded = layoutKey(dataset ?? "");
    const request: PreviewInput = {
      id: fileOf(state, item).id ?? "",
      entry: item.entry?.index ?? 0,
      dataset: isUsableName(dataset) ? dataset : undefined,
      options: optionsOf(item, shared),
      columns,
      ifAsked: shared.ifAsked,
      defaultZone: reader.zone,
      layoutBefore: layouts[folded],
    };
    const isCurrent =
      item.check?.key === keyOf(request) && (!proposes || !!item.check.error || shared.draft.proposedFor === item.key);
    const preview = item.check?.error ? undefined : item.check?.preview;
    if (isCurrent && preview && item.placed) layouts[folded] = preview.layoutAfter;
    const beginning = preview?.rows.length && !item.options.force ? beginningOf(item, state, preview) : undefined;
    const lookalike = beginning ? beginnings.get(beginning) : undefined;
    if (beginning && !lookalike) beginnings.set(beginning, item);
    const status = statusOf(item, shared, lookalike !== undefined);
    planned.set(item, { item, shared, request, proposes, isCurrent, status, lookalike });
  }
  return state.items.map((item) => planned.get(item)!);
}

/** The prefix keeps a dataset called "constructor" apart from what every object has. */
export const layoutKey = (dataset: string): string => `dataset:${dataset.toLowerCase()}`;

/** A check of a file's beginning stands once the rest has come, unless it left something open or its footer is wanted. */
export function needsCheck(state: QueueState, { item, isCurrent, status }: PlannedItem): boolean {
  if (item.requested) return false;
  if (!isCurrent) return true;
  const { early, preview } = item.check!;
  return (
    early && fileOf(state, item).state === "sent" && (!item.pending || status === "question" || !!preview?.undecided)
  );
}

export function importRequestOf(state: QueueState, item: Item): Input<"POST /uploads/:id/import"> {
  const shared = item.pending!;
  const { dataset, version, zone, widths } = item.requested!;
  const options = optionsOf(item, shared);
  return {
    id: fileOf(state, item).id!,
    entry: item.entry?.index,
    dataset,
    version,
    options: { ...options, zone: options.zone ?? zone, widths: options.widths ?? widths },
    columns: shared.draft.columns,
    ifAsked: shared.ifAsked,
    remember: shared.kept?.settings ?? false,
    keep: state.items.some((other) => other.file === item.file && other.key !== item.key),
    retries: item.retries,
  };
}
