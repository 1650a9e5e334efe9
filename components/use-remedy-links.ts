import { useRouter } from "next/navigation";
import type { RemedyName } from "@/lib/core/remedies";
import { datasetHref } from "./hrefs";
import { useHasRole } from "./shell/caller";
import type { RemedyHandlers } from "./ui/notice";

const datasetTabs: Array<[RemedyName, string]> = [
  ["dataset.columns", "columns"],
  ["dataset.columns.from", "columns"],
  ["dataset.columns.type", "columns"],
  ["dataset.columns.format", "columns"],
  ["dataset.time", "settings"],
  ["dataset.onDuplicate", "settings"],
  ["dataset.afterImport", "afterImport"],
  ["dataset.afterUndo", "afterImport"],
  ["dataset.table", "connection"],
  ["dataset.table.writable", "connection"],
  ["dataset.lookups.when", "lookups"],
  ["dataset.lookups.notFound", "lookups"],
  ["dataset.lookups.maxReplyBytes", "lookups"],
];

/** Handlers for the remedies that are applied on another page. Only an admin is sent to a dataset's editors. */
export function useRemedyLinks(dataset?: string | null): RemedyHandlers {
  const router = useRouter();
  const handlers: RemedyHandlers = {
    undoImport: (id) => router.push(`/imports/${id}`),
    listDatasets: () => router.push("/datasets"),
    listImports: () => router.push("/imports"),
  };
  if (useHasRole("admin") && dataset)
    for (const [name, tab] of datasetTabs) handlers[name] = () => router.push(`${datasetHref(dataset)}?tab=${tab}`);
  return handlers;
}
