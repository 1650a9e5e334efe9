import { parseExpressions } from "@/lib/convert/compute/expressions";
import { previewFile } from "@/lib/convert/plan/preview";
import type { PlanRequest } from "@/lib/convert/types";
import { type Definition, definitionSchema } from "@/lib/core/dataset/definition";
import type { Layout } from "@/lib/core/dataset/layout";
import { layoutSchema } from "@/lib/core/dataset/layout-schema";
import { type Failure, isMillraceError, toFailure } from "@/lib/core/errors";
import { fromJson } from "@/lib/core/json";
import { wrongInput } from "@/lib/core/request-errors";
import { bindingLayout, type Dataset, versionOf } from "@/lib/features/datasets/datasets";
import { findShownDataset } from "@/lib/features/datasets/provisional";
import { containerOf } from "@/lib/formats/text";
import type { Services } from "@/lib/runtime/services";
import type { CallContext } from "@/lib/runtime/use-case";
import { allSuffixes, assertTablesFree, evaluator } from "@/lib/store";
import { type Answers, answerTo } from "../answers";
import { checkSettings } from "../prepare-dataset";
import { definitionFor } from "../run/import-run";
import { previewTableImport, type TablePreview } from "../tables/preview";
import { withChoices } from "./choices";
import { type SizedFile, withEntry } from "./entries";
import { firstLines } from "./first-lines";
import { outlookOf } from "./outlook";
import { type DatasetBefore, type Preview, previewView } from "./preview-view";
import type { PreviewRequest } from "./requests";
import { SAMPLE_BYTES } from "./sample";
import { suggestDataset } from "./suggest-dataset";
import type { Upload } from "./uploads";

interface Target extends DatasetBefore {
  /** Absent if it is new. */
  dataset?: Dataset;
  /** Why no file can go there with these options. */
  refusal?: Failure;
}

const newTarget = (name: string): Target => ({ definition: definitionSchema.parse({ name }), layout: null });

function parseLayout(text: string): Layout {
  try {
    return fromJson(layoutSchema, text);
  } catch {
    throw wrongInput("layoutBefore is not the layoutAfter of a preview.");
  }
}

/** Two datasets cannot differ only in letter case, so `ORDERS` means `orders` if that exists. */
async function findTarget(
  services: Services<"catalog" | "store">,
  name: string,
  { options }: PreviewRequest,
): Promise<Target> {
  const { catalog, store } = services;
  const row = await catalog.dataset.findUnique({ where: { foldedName: name.toLowerCase() } });
  const dataset = row ? await findShownDataset(catalog, row.name) : undefined;
  const layout = dataset && !dataset.definition.table ? await bindingLayout(store, dataset) : null;
  const target = dataset ? { dataset, definition: dataset.definition, layout } : newTarget(name);
  try {
    if (!row) await store.read(undefined, (session) => assertTablesFree(session, name, allSuffixes));
    await checkSettings(services, target.definition.name, options);
    return target;
  } catch (error) {
    if (!isMillraceError(error)) throw error;
    return { ...target, refusal: toFailure(error) };
  }
}

async function planRequestOf(
  file: SizedFile,
  before: DatasetBefore,
  { options, columns, defaultZone, layoutBefore }: PreviewRequest,
  { services, caller }: CallContext,
): Promise<PlanRequest & { file: SizedFile }> {
  const { time = before.definition.time, key = before.definition.key } = options;
  const zone = options.zone ?? before.definition.zone ?? before.layout?.clock.zone ?? defaultZone;
  const shaped: Definition = {
    ...before.definition,
    // An attached table's time and zone are those with which it was attached.
    ...(!before.definition.table && { time: options.noTime ? null : time, zone }),
    key,
    columns: withChoices(before.definition, before.layout, columns, caller),
  };
  const definition = definitionFor({ definition: shaped }, options);
  return {
    file,
    definition,
    layout: layoutBefore === undefined || definition.table ? before.layout : parseLayout(layoutBefore),
    expressions: await parseExpressions(evaluator, definition),
    maxColumns: services.store.capabilities.maxColumns,
  };
}

async function proposeName(file: SizedFile, request: PreviewRequest, context: CallContext): Promise<string> {
  const { options, ifAsked } = request;
  const planRequest = await planRequestOf(file, newTarget("data"), request, context);
  const { headers, problem } = await previewFile(planRequest, false, context.signal);
  const answer = problem && answerTo(problem.code, options, ifAsked);
  if (answer) return proposeName(file, { ...request, options: { ...options, ...answer } }, context);
  return suggestDataset(context.services, file.name, headers, request.taken);
}

function datasetView({ dataset, definition, layout }: Target): Preview["dataset"] {
  const { name, zone, onDuplicate, table } = definition;
  return {
    name,
    exists: dataset !== undefined,
    bound: layout !== null,
    zone: layout?.clock.zone ?? zone ?? (table && "UTC"),
    version: dataset ? versionOf(dataset) : null,
    onDuplicate,
    table: table?.writable ? table.name : undefined,
  };
}

async function previewInto(
  file: SizedFile,
  target: Target,
  asked: PreviewRequest,
  context: CallContext,
  borrowed: Answers = {},
): Promise<Preview> {
  const { services, signal } = context;
  const { dataset, refusal } = target;
  const options = { ...asked.options, ...borrowed };
  const request = await planRequestOf(file, target, { ...asked, options }, context);
  const shown: TablePreview = request.definition.table?.writable
    ? await previewTableImport(services, request, signal)
    : await previewFile(request, true, signal);
  const plan = shown.problem || refusal ? undefined : shown.plan;
  const outlook = await outlookOf({ request, options, dataset, plan }, context);
  // An import of the same bytes is skipped before it could meet any other problem.
  const problem = refusal ?? (outlook.sameAs ? undefined : (shown.problem ?? outlook.problem));
  const answer = problem && answerTo(problem.code, options, asked.ifAsked);
  if (answer) return previewInto(file, target, asked, context, { ...borrowed, ...answer });
  const loads = plan && !plan.table && !problem && !outlook.sameAs;
  return {
    ...previewView({ ...shown, text: await firstLines(request, shown) }, target),
    ...outlook,
    problem,
    borrowed,
    layoutAfter: loads ? JSON.stringify(plan.layout) : asked.layoutBefore,
    dataset: datasetView(target),
    file: file.name,
  };
}

/** Null while too little has arrived. A zip or a workbook has its index at the end, and so needs all. */
export async function previewUpload(
  upload: Upload,
  request: PreviewRequest,
  context: CallContext,
): Promise<Preview | null> {
  const { services } = context;
  if (upload.partial && (upload.received < SAMPLE_BYTES || ["zip", "xls"].includes(await containerOf(upload))))
    return null;
  const previewOf = (extent: "whole" | "sample"): Promise<Preview> =>
    withEntry(services.folder, upload, { index: request.entry ?? 0, extent }, async (file, entries) => {
      const target = await findTarget(
        services,
        request.dataset ?? (await proposeName(file, request, context)),
        request,
      );
      return { ...(await previewInto(file, target, request, context)), entries };
    });
  const preview = await previewOf("sample");
  // Only its text shows that a file is a workbook in XML.
  if (upload.partial) return preview.problem?.code === "WORKBOOK_INCOMPLETE" ? null : preview;
  return preview.undecided ? previewOf("whole") : preview;
}
