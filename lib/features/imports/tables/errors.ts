import { MillraceError, type Wording } from "@/lib/core/errors";

export const notWritable = (dataset: string): MillraceError =>
  new MillraceError("TABLE_NOT_WRITABLE", {
    en: `${dataset} is attached for reading only. To load files into its tables, allow imports into them.`,
    zh: `${dataset} 是以只读方式挂载的。如需向它的表导入文件，请先允许写入。`,
    remedies: [{ name: "dataset.table.writable", value: true }],
    kind: "conflict",
  });

export const noUndo = (dataset: string): MillraceError =>
  new MillraceError("TABLE_NO_UNDO", {
    en: `An import into ${dataset} cannot be undone or replaced, because its rows are in your own table, where other programs may have used them. Correct them in the database, or import a file that replaces them.`,
    zh: `${dataset} 的导入无法撤销或替换：数据已写入你自己的表，其他程序可能已经用到。请直接在数据库中修改，或导入文件替换这些行。`,
    remedies: [{ name: "onDuplicate", value: "replace" }],
    kind: "conflict",
  });

export const settingOfTable = (dataset: string): MillraceError =>
  new MillraceError("TABLE_SETTING_FIXED", {
    en: `${dataset} is attached, so an import cannot give it another time or zone. Change them in its definition.`,
    zh: `${dataset} 是挂载的数据集，导入时不能更改其时间列或时区。请在其定义中修改。`,
    kind: "conflict",
  });

export const onlyTablesReject = (): MillraceError =>
  new MillraceError("ON_DUPLICATE_INVALID", {
    en: "Only an attached dataset can reject duplicates. Replace or skip them instead.",
    zh: "只有挂载的数据集可以拒收重复记录。请改为替换或跳过。",
    remedies: [
      { name: "onDuplicate", value: "replace" },
      { name: "onDuplicate", value: "skip" },
    ],
    kind: "usage",
  });

export function repeatsRows(table: string, earlier: { id: number; fileName: string } | undefined): MillraceError {
  const from = earlier && {
    en: `, since import ${earlier.id} (${earlier.fileName})`,
    zh: `（来自导入 ${earlier.id}，${earlier.fileName}）`,
  };
  return new MillraceError("REPEATS_EARLIER_IMPORT", {
    en: `This file repeats records that are in ${table} already${from?.en ?? ""}, and would double them. Nothing was loaded. Import anyway to keep both, or let the dataset always allow repeats.`,
    zh: `此文件的记录与 ${table} 中已有的数据重复${from?.zh ?? ""}，导入会造成数据翻倍，因此未导入任何数据。可以仍然导入以保留两者，或让数据集始终允许重复。`,
    remedies: [
      { name: "force", value: true },
      { name: "dataset.allowRepeats", value: true },
    ],
    kind: "conflict",
  });
}

export const sqlRolledBack = (code: string, dataset: string, reason: Wording): MillraceError =>
  new MillraceError(code, {
    en: `The after-import SQL of ${dataset} failed (${reason.en}), so the file was rolled back. Fix the file or the SQL, and retry.`,
    zh: `${dataset} 的导入后 SQL 执行失败（${reason.zh}），整个文件已回滚。请修正文件或 SQL 后重试。`,
  });
