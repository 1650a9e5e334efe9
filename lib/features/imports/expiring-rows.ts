import { firstKeptMonth } from "@/lib/core/dataset/kept-months";
import { notice, type Notice } from "@/lib/core/errors";
import { formatCount } from "@/lib/core/format-count";
import type { ImportResult } from "@/lib/core/import-result";
import { getDataset } from "@/lib/features/datasets/datasets";
import type { Services } from "@/lib/runtime/services";
import { readState } from "@/lib/store";

function rowsNotKept(rows: number, month: string): Notice {
  const count = formatCount(rows);
  return notice("ROWS_NOT_KEPT", {
    en: `${count} ${rows === 1 ? "row is" : "rows are"} from before ${month}, the oldest month that this dataset keeps. Retention deletes such rows within minutes. To keep them, have an admin raise the retention period, then undo this import and import the file again.`,
    zh: `有 ${count} 行数据早于该数据集保留的最早月份 ${month}，会在几分钟内被保留策略删除。如需保留，请先由管理员延长保留期限，再撤销此次导入并重新导入该文件。`,
    details: { rows, firstKeptMonth: month },
  });
}

/** Adds a warning if an import has loaded rows that retention is about to delete. */
export async function withRetentionWarning(
  { catalog, store }: Services<"catalog" | "store">,
  dataset: string,
  result: ImportResult,
): Promise<ImportResult> {
  const { retainMonths } = (await getDataset(catalog, dataset)).definition;
  if (retainMonths === null) return result;
  const layout = (await store.read(undefined, (session) => readState(session, dataset)))?.layout;
  if (!layout?.time) return result;
  const firstKept = firstKeptMonth(retainMonths, layout.clock.zone);
  const expiring = result.months.reduce((sum, { month, rows }) => sum + (month < firstKept ? rows : 0), 0);
  if (expiring === 0) return result;
  return { ...result, warnings: [rowsNotKept(expiring, firstKept.replace("_", "-")), ...result.warnings] };
}
