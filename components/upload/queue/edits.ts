// Changes to the list, as pure functions.
import type { Failure } from "@/lib/core/errors";
import { matchKey, sameName } from "@/lib/core/values/names";
import type { Output } from "@/server/api/client";
import {
  blankDraft,
  type Check,
  datasetOptionsSchema,
  type Draft,
  fileOf,
  type Item,
  leadOf,
  type OwnOptions,
  type QueueState,
  type UploadedFile,
} from "./state";

export function withFile(state: QueueState, key: number, change: Partial<UploadedFile>): QueueState {
  return { ...state, files: state.files.map((file) => (file.key === key ? { ...file, ...change } : file)) };
}

export function withItems(state: QueueState, change: (item: Item) => Partial<Item> | false): QueueState {
  return { ...state, items: state.items.map((item) => ({ ...item, ...change(item) })) };
}

export function withItem(state: QueueState, key: number, change: Partial<Item>): QueueState {
  return withItems(state, (item) => item.key === key && change);
}

export function withDraft(state: QueueState, key: number, change: Partial<Draft>): QueueState {
  return { ...state, drafts: { ...state.drafts, [key]: { ...state.drafts[key]!, ...change } } };
}

/** Drops the files, drafts and layouts that no item needs any more. */
export function pruned(state: QueueState): QueueState {
  const [files, drafts] = [state.items.map(({ file }) => file), state.items.map(({ draft }) => String(draft))];
  return {
    ...state,
    files: state.files.filter(({ key }) => files.includes(key)),
    drafts: Object.fromEntries(Object.entries(state.drafts).filter(([key]) => drafts.includes(key))),
    ...(files.length === 0 && { layouts: {}, outage: undefined }),
  };
}

/** `log` for `app.log.2.gz`. */
const endingOf = (name: string): string | undefined =>
  /\.([a-z]+)[\d._-]*$/.exec(name.toLowerCase().replace(/\.gz$/, ""))?.[1];

/** The new file's key is `state.nextKey`, as is its item's. It joins the last item's draft until its headers are known. */
export function withNewFile(
  state: QueueState,
  file: Omit<UploadedFile, "key">,
  dataset: string | undefined,
): QueueState {
  const key = state.nextKey;
  // Widths or a pattern would cut up any text at all, and so hide that it has other headers.
  const wouldMisread = (item: Item): boolean =>
    item.check?.preview?.text !== undefined && endingOf(fileOf(state, item).name) !== endingOf(file.name);
  function takesIt(item: Item): boolean {
    const { linked = false, dataset: name } = state.drafts[item.draft]!;
    return dataset ? linked && name === dataset : !linked && !wouldMisread(item);
  }
  const draft = state.items.findLast(takesIt)?.draft ?? key;
  const fresh = dataset ? { ...blankDraft, dataset, chosen: true, linked: true } : blankDraft;
  return {
    ...state,
    nextKey: key + 1,
    files: [...state.files, { ...file, key }],
    items: [...state.items, { key, file: key, draft, options: {} }],
    drafts: { [draft]: fresh, ...state.drafts },
  };
}

/** Options are either the dataset's, or one item's own. */
export function splitOptions<Options extends Draft["options"]>(
  options: Options,
): [Draft["options"], Omit<Options, keyof Draft["options"]>] {
  const { time: _time, noTime: _noTime, key: _key, zone: _zone, onDuplicate: _onDuplicate, ...own } = options;
  return [datasetOptionsSchema.parse(options), own];
}

export function withReopened(
  state: QueueState,
  retries: number,
  found: Output<"POST /imports/:id/reopen">,
): QueueState {
  const { id, file: name, bytes: size, dataset, columns, error: failure } = found;
  const [key, [options, own]] = [state.nextKey, splitOptions(found.options)];
  return {
    ...state,
    nextKey: key + 1,
    files: [...state.files, { key, id, name, size, state: "sent" }],
    items: [...state.items, { key, file: key, draft: key, placed: true, options: own, retries, failure }],
    drafts: { ...state.drafts, [key]: { dataset, chosen: true, options, columns } },
  };
}

/** Replaces an item by one for each variant. The first is still the same item. */
function withVariants(state: QueueState, item: Item, variants: Array<Partial<Item>>): QueueState {
  const copy = { ...item, check: undefined, placed: false, retries: undefined, failure: undefined };
  const items = variants.map((variant, i) => ({
    ...(i === 0 ? item : { ...copy, key: state.nextKey + i }),
    ...variant,
  }));
  return {
    ...state,
    nextKey: state.nextKey + variants.length,
    items: state.items.flatMap((each) => (each.key === item.key ? items : each)),
  };
}

/** Takes several sheets, tables or lists from an item's file. */
export function withSelections(state: QueueState, key: number, selections: OwnOptions[]): QueueState {
  const item = state.items.find((each) => each.key === key)!;
  const variants = selections.map((selection) => ({ options: { ...item.options, ...selection } }));
  return withVariants(state, item, variants);
}

/** Moves items to a draft of their own, for which a dataset is then proposed. */
export function withOwnDraft(state: QueueState, keys: number[]): QueueState {
  const draft = state.nextKey;
  const moved = withItems(state, ({ key }) => keys.includes(key) && { draft, pending: undefined, check: undefined });
  return { ...moved, nextKey: draft + 1, drafts: { ...state.drafts, [draft]: blankDraft } };
}

/** Sends a draft's items to an existing dataset, or to a new one if `dataset` is empty. Two drafts of one dataset merge. */
export function withDataset(state: QueueState, key: number, dataset: string): QueueState {
  const twin = draftOfDataset(state, dataset, key);
  const moved = withItems(
    state,
    ({ draft, options, pending }) =>
      draft === key && !pending && { draft: twin ?? key, options: { ...options, replaces: undefined } },
  );
  const choice = { ...blankDraft, dataset, chosen: true, naming: dataset === "", remember: undefined };
  return twin === undefined ? withDraft(moved, key, choice) : moved;
}

function draftOfDataset({ items, drafts }: QueueState, dataset: string, except: number): number | undefined {
  return items.find(({ draft }) => draft !== except && dataset && sameName(drafts[draft]!.dataset ?? "", dataset))
    ?.draft;
}

function resemble(some: string[], others: string[]): boolean {
  const keys = new Set(some.map(matchKey));
  return others.filter((header) => keys.has(matchKey(header))).length * 2 >= Math.min(some.length, others.length);
}

/** Keeps files with like headers together, and gives each other kind a draft of its own. */
function withPlacesFound(initial: QueueState): QueueState {
  let state = initial;
  for (const { key } of initial.items.filter(({ placed }) => !placed)) {
    const item = state.items.find((each) => each.key === key)!;
    const { headers = [] } = item.check?.preview ?? {};
    const { linked, headers: wanted } = state.drafts[item.draft]!;
    if (headers.length === 0 || !wanted) continue;
    const takesIt = ({ draft }: Item): boolean => resemble(state.drafts[draft]!.headers ?? [""], headers);
    const draft = linked || resemble(wanted, headers) ? item.draft : state.items.find(takesIt)?.draft;
    if (draft === undefined) {
      const rest = state.items.slice(state.items.indexOf(item));
      const followers = rest.filter((each) => each.draft === item.draft && !each.placed).map((each) => each.key);
      // Only the first is known not to belong. The others may still start where they were sent.
      state = withOwnDraft(state, item.pending ? [key] : followers);
    } else state = withItem(state, key, { placed: true, draft, ...(draft !== item.draft && { pending: undefined }) });
  }
  return state;
}

const isSameFailure = (failure: Failure | undefined, problem: Failure | undefined): boolean =>
  failure !== undefined && failure.code === problem?.code;

/** Stores a check, with what follows from it: the proposed dataset, a zip's files, and where each file belongs. */
export function withCheck(initial: QueueState, key: number, check: Check, wasProposal: boolean): QueueState {
  const item = initial.items.find((each) => each.key === key)!;
  const { preview } = check;
  // Once the check asks the same question, it also shows when that has been answered.
  const failure = isSameFailure(item.failure, preview?.problem) ? undefined : item.failure;
  let state = withItem(initial, key, { failure, check: { ...check, preview: preview ?? item.check?.preview } });
  if (!preview) return state;
  const { headers, dataset, entries } = preview;
  // An item that leads only because the others have been imported may not belong to their draft.
  const setsHeaders = !state.drafts[item.draft]!.headers || (item.placed && leadOf(state, item.draft).key === key);
  if (headers.length > 0 && setsHeaders) state = withDraft(state, item.draft, { headers });
  if (wasProposal) {
    const twin = dataset.exists ? draftOfDataset(state, dataset.name, item.draft) : undefined;
    state =
      twin === undefined
        ? withDraft(state, item.draft, { dataset: dataset.name, proposedFor: key })
        : withItems(
            state,
            (each) => each.draft === item.draft && { draft: twin, placed: each.placed || each.key === key },
          );
  }
  if (entries && !item.entry) {
    const variants = entries.map((name, index) => ({ entry: { index, name } }));
    state = withVariants(
      state,
      state.items.find((each) => each.key === key)!,
      variants,
    );
  }
  return withPlacesFound(state);
}

/** Has the items checked again, since a dataset may have changed. Those that are about to start are left alone. */
export function withStaleChecks(state: QueueState): QueueState {
  return withItems(state, ({ check, pending }) => !pending && { check: check && { ...check, key: undefined } });
}

/** Calls off an item's start, and that of the later files for its dataset, since their order decides which row wins. */
export function withStartCalledOff(state: QueueState, item: Item): QueueState {
  const later = state.items.slice(state.items.findIndex(({ key }) => key === item.key));
  const keys = later.filter(({ draft }) => draft === item.draft).map(({ key }) => key);
  return withItems(state, ({ key, requested }) => keys.includes(key) && !requested && { pending: undefined });
}
