import { MillraceError, type Wording } from "@/lib/core/errors";
import { explainSqlError, PartlyKept } from "@/lib/store";
import { AFTER_IMPORT_FAILED, DELIVERY_FAILED } from "./settled";

function remedyFor(error: unknown): Wording {
  return error instanceof PartlyKept
    ? {
        en: "It changed a table that cannot roll back, so part of the run was kept. Remove those rows and convert the table to InnoDB",
        zh: "它修改了无法回滚的表，部分结果已被保留。请删除这些数据并把该表转为 InnoDB 后",
      }
    : { en: "Fix the cause", zh: "请排除原因后" };
}

export function sqlFailed(importId: number, dataset: string, error: unknown): MillraceError {
  const [reason, remedy] = [explainSqlError(error), remedyFor(error)];
  return new MillraceError(AFTER_IMPORT_FAILED, {
    en: `Import ${importId} is in ${dataset}, but its after-import SQL failed (${reason.en}), so that of later imports is waiting. ${remedy.en}, then retry the SQL.`,
    zh: `导入 ${importId} 已进入 ${dataset}，但其导入后 SQL 执行失败（${reason.zh}），之后导入的 SQL 都在等待。${remedy.zh}重试该 SQL。`,
    remedies: [{ name: "retryAfterImport", value: dataset }],
    details: error instanceof PartlyKept ? { partlyKept: true } : undefined,
  });
}

export const lookupsFailed = (importId: number, dataset: string, reason: Wording): MillraceError =>
  new MillraceError(AFTER_IMPORT_FAILED, {
    en: `Import ${importId} is in ${dataset}, but its after-import SQL is waiting for lookups that did not finish (${reason.en}). Fix the cause, then retry the SQL.`,
    zh: `导入 ${importId} 已进入 ${dataset}，但其导入后 SQL 所等待的查找未能完成（${reason.zh}）。请排除原因后重试该 SQL。`,
    remedies: [{ name: "retryAfterImport", value: dataset }],
    details: { lookups: true },
  });

export function deliveryFailed(dataset: string, error: unknown): MillraceError {
  const reason = explainSqlError(error);
  return new MillraceError(DELIVERY_FAILED, {
    en: `The after-import SQL of ${dataset} failed (${reason.en}), so the import was undone. Fix the file or the SQL, and import the file again.`,
    zh: `${dataset} 的导入后 SQL 执行失败（${reason.zh}），本次导入已撤销。请修正文件或 SQL 后重新导入。`,
  });
}

export function afterUndoFailed(importId: number, error: unknown): MillraceError {
  const [reason, remedy] = [explainSqlError(error), remedyFor(error)];
  return new MillraceError("AFTER_UNDO_FAILED", {
    en: `The after-undo SQL failed for import ${importId} (${reason.en}), so that import stays. ${remedy.en}, then try again.`,
    zh: `导入 ${importId} 的撤销后 SQL 执行失败（${reason.zh}），因此该导入保持不变。${remedy.zh}重试。`,
  });
}

export const replacesDelivered = (importId: number, dataset: string): MillraceError =>
  new MillraceError("REPLACES_DELIVERED", {
    en: `Import ${importId} has been delivered to your own tables, where its replacement could double its rows. Give ${dataset} after-undo SQL that removes them, or remove them yourself and import anyway.`,
    zh: `导入 ${importId} 已交付到你自己的表，替换它可能导致这些表中的数据重复。请为 ${dataset} 设置用于删除这些数据的撤销后 SQL，或自行删除后仍然导入。`,
    remedies: [{ name: "dataset.afterUndo" }, { name: "force", value: true }],
  });

export const importUndone = (importId: number): MillraceError =>
  new MillraceError("IMPORT_UNDONE", {
    en: `Import ${importId} was undone before its file had left the inbox. To load the file after all, put it back there.`,
    zh: `导入 ${importId} 在文件移出收件箱之前已被撤销。如仍需导入，请把文件放回收件箱。`,
  });

export const nothingToTry = (dataset: string): MillraceError =>
  new MillraceError("AFTER_IMPORT_INVALID", {
    en: `${dataset} has no import to try the SQL on. Import a file first.`,
    zh: `${dataset} 还没有可用于试运行的导入。请先导入一个文件。`,
  });

export function trialFailed(importId: number, error: unknown): MillraceError {
  const timedOut = error instanceof Error && error.name === "TimeoutError";
  const reason = timedOut
    ? { en: "it took too long for a trial", zh: "耗时超出了试运行的上限" }
    : explainSqlError(error);
  const kept = error instanceof PartlyKept ? remedyFor(error) : undefined;
  return new MillraceError("AFTER_IMPORT_INVALID", {
    en: `Tried on import ${importId}, the SQL failed (${reason.en}). ${kept ? `${kept.en}.` : "Nothing was kept."}`,
    zh: `用导入 ${importId} 试运行时，SQL 执行失败（${reason.zh}）。${kept ? `${kept.zh}再试。` : "没有留下任何更改。"}`,
  });
}
