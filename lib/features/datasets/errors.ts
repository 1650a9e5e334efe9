import { MillraceError, type NoticeDescription, type Wording } from "@/lib/core/errors";
import { formatCount } from "@/lib/core/format-count";

export const conflict = (code: string, description: NoticeDescription): MillraceError =>
  new MillraceError(code, { ...description, kind: "conflict" });

export const datasetNotFound = (name: string): MillraceError =>
  new MillraceError("DATASET_NOT_FOUND", {
    en: `There is no dataset named ${name}.`,
    zh: `没有名为 ${name} 的数据集。`,
    remedies: [{ name: "listDatasets" }],
    kind: "notFound",
  });

export const nameClash = (name: string, existing: string): MillraceError =>
  conflict("DATASET_NAME_CLASH", {
    en: `${name} differs from the dataset ${existing} only in letter case. Use ${existing}, or another name.`,
    zh: `${name} 与数据集 ${existing} 仅大小写不同。请使用 ${existing}，或另选名称。`,
  });

const FIXED_SETTINGS = {
  time: { en: "time column", zh: "时间列" },
  key: { en: "key", zh: "唯一键" },
  zone: { en: "time zone", zh: "时区" },
};

/** `stored` and `given` are empty for a dataset without a time or a key. */
export function settingFixed(
  dataset: string,
  setting: keyof typeof FIXED_SETTINGS,
  stored: string,
  given: string,
): MillraceError {
  const { en, zh } = FIXED_SETTINGS[setting];
  return conflict("DATASET_SETTING_FIXED", {
    en: `The ${en} of ${dataset} is ${stored || "none"}, and cannot become ${given || "none"}. Leave it as it is, or import into a new dataset.`,
    zh: `${dataset} 的${zh}是“${stored || "无"}”，不能改为“${given || "无"}”。请保持不变，或导入到新的数据集。`,
    remedies: [...(stored ? [{ name: setting, value: stored }] : []), { name: "into" }],
  });
}

export const dropNeedsYes = (name: string, rows: number, dependants: Wording[]): MillraceError =>
  new MillraceError("CONFIRMATION_NEEDED", {
    en: `Dropping ${name} deletes its ${formatCount(rows)} rows permanently. ${dependants.map(({ en }) => `${en} `).join("")}Confirm to continue.`,
    zh: `删除 ${name} 将永久删除其 ${formatCount(rows)} 行数据。${dependants.map(({ zh }) => zh).join("")}请确认是否继续。`,
    remedies: [{ name: "yes", value: true }],
    kind: "usage",
    details: { rows, dependants },
  });

export const datasetExists = (name: string): MillraceError =>
  conflict("DATASET_EXISTS", {
    en: `There is a dataset named ${name} already. Choose another name.`,
    zh: `已有名为 ${name} 的数据集。请另选名称。`,
  });

export const definitionChanged = (name: string): MillraceError =>
  conflict("DEFINITION_CHANGED", {
    en: `Another change to ${name} was saved after this edit began, so nothing was saved. Discard the edit to see that change, and then make yours again.`,
    zh: `开始本次编辑后，${name} 已有其他更改被保存，因此本次未保存任何内容。请放弃编辑以查看该更改，然后重新修改。`,
  });

export const unknownLookupDataset = (name: string): MillraceError =>
  new MillraceError("LOOKUP_UNKNOWN_DATASET", {
    en: `A lookup reads the dataset ${name}, and there is none of that name. Create it first, or correct or remove the lookup.`,
    zh: `某个关联查找要读取数据集 ${name}，但该数据集不存在。请先创建它，或更正、删除该查找。`,
  });

export const lookupNeeds = (dataset: string, origin: string, column?: string): Wording => ({
  en: `A lookup of ${dataset} reads ${column === undefined ? origin : `"${column}" in ${origin}`}, and will fail until it is changed.`,
  zh: `${dataset} 的关联查找会读取 ${origin}${column === undefined ? "" : ` 的“${column}”列`}，在修改之前将无法运行。`,
});

export const sqlNeeds = (dataset: string, origin: string, column?: string): Wording => ({
  en: `The SQL that runs after each import of ${dataset} names ${column === undefined ? origin : `"${column}" and ${origin}`}, and may fail until it is changed.`,
  zh: `${dataset} 的导入后 SQL 引用了 ${origin}${column === undefined ? "" : ` 和“${column}”`}，在修改之前可能无法运行。`,
});

export const sourceNeeds = (source: string, dataset: string): Wording => ({
  en: `The source ${source} imports into ${dataset}, and will take no files without it.`,
  zh: `数据源 ${source} 会导入到 ${dataset}，删除后它将不再接收文件。`,
});

export const unknownField = (place: string, field: string, known: readonly string[]): MillraceError =>
  new MillraceError("LOOKUP_UNKNOWN_FIELD", {
    en: `${place} has no column "${field}". Change the lookup to one of: ${known.join(", ")}.`,
    zh: `${place} 没有列“${field}”。请将查找改为以下之一：${known.join("、")}。`,
  });
