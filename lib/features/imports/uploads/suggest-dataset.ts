import { FILE_NAME, isComputed, matchColumns } from "@/lib/convert/plan/match";
import { datasetNameSchema, type Definition } from "@/lib/core/dataset/definition";
import type { Layout } from "@/lib/core/dataset/layout";
import { matchKey, sameName } from "@/lib/core/values/names";
import { bindingLayout, datasetOfRow } from "@/lib/features/datasets/datasets";
import { abandonedDatasets } from "@/lib/features/datasets/provisional";
import type { Services } from "@/lib/runtime/services";

/** `Orders 2026-03.csv.gz` suggests `orders`, so that April's file finds the same name. */
function nameOfFile(file: string): string {
  const stem = file.replace(/(\.\w{2,6})+$/, "").replace(/[\d\s_.()（）年月日-]+$/, "");
  const name = stem
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, "_")
    .replace(/^_|_$/g, "")
    .slice(0, 40);
  return datasetNameSchema.safeParse(name).success ? name : "data";
}

/** The dataset knows every header of the file, by any of its names, and the file has most of the dataset's columns. */
function fits(definition: Definition, layout: Layout, headers: string[]): boolean {
  const { targets } = matchColumns(headers, { definition: { ...definition, otherColumns: "add" }, layout });
  const seenBefore = new Set((layout.remembered.header ?? []).map(matchKey));
  const isKnown = (header: string): boolean => /^column_\d+$/.test(header) || seenBefore.has(matchKey(header));
  const fromFiles = targets.filter(
    (target) => target.existing?.from !== undefined && target.from !== FILE_NAME && !isComputed(target),
  );
  return (
    targets.every(({ added, fields }) => !added || isKnown(headers[fields[0]!]!)) &&
    fromFiles.filter(({ fields }) => fields.length > 0).length >= fromFiles.length * 0.75
  );
}

/** The dataset that a file fits, or else a name for a new one that is not `taken`. */
export async function suggestDataset(
  services: Services<"catalog" | "store">,
  file: string,
  headers: string[],
  taken: string[],
): Promise<string> {
  const stem = nameOfFile(file);
  const where = { name: { notIn: await abandonedDatasets(services.catalog) } };
  const datasets = (await services.catalog.dataset.findMany({ where, orderBy: { id: "desc" } })).map(datasetOfRow);
  const namesake = datasets.filter(({ name }) => sameName(name, stem));
  for (const dataset of new Set([...namesake, ...datasets])) {
    const { table } = dataset.definition;
    // An import into somebody's table cannot be undone, so only a file of its name suggests it.
    if (table?.writable && namesake.includes(dataset)) return dataset.name;
    if (table) continue;
    const layout = await bindingLayout(services.store, dataset);
    if (layout ? fits(dataset.definition, layout, headers) : namesake.includes(dataset)) return dataset.name;
  }
  const names = [...taken, ...datasets.map((dataset) => dataset.name)];
  let name = stem;
  for (let count = 2; names.some((other) => sameName(other, name)); count++) name = `${stem}_${count}`;
  return name;
}
