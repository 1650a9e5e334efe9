import { MillraceError } from "@/lib/errors";
import { figure } from "@/lib/figure";

export const datasetNotFound = (name: string): MillraceError =>
  new MillraceError(
    "DATASET_NOT_FOUND",
    {
      en: `There is no dataset named ${name}. "millrace dataset list" shows those there are.`,
      zh: `没有名为 ${name} 的数据集。可用 “millrace dataset list” 查看现有数据集。`,
    },
    { kind: "notFound" },
  );

export const nameClash = (name: string, existing: string): MillraceError =>
  new MillraceError(
    "DATASET_NAME_CLASH",
    {
      en: `${name} differs from the dataset ${existing} only in letter case. Use ${existing}, or another name.`,
      zh: `${name} 与数据集 ${existing} 仅大小写不同。请使用 ${existing}，或另选名称。`,
    },
    { kind: "conflict" },
  );

export const settingFixed = (dataset: string, setting: string, stored: string, given: string): MillraceError =>
  new MillraceError(
    "DATASET_SETTING_FIXED",
    {
      en: `The ${setting} of ${dataset} is ${stored}, and cannot become ${given}. Leave --${setting} out, or import into a new dataset.`,
      zh: `${dataset} 的 ${setting} 是 ${stored}，不能改为 ${given}。请去掉 --${setting}，或导入到新的数据集。`,
    },
    { kind: "conflict" },
  );

export const dropNeedsYes = (name: string, rows: number): MillraceError =>
  new MillraceError(
    "CONFIRMATION_NEEDED",
    {
      en: `Dropping ${name} deletes its ${figure(rows)} rows for good. Add --yes to go ahead.`,
      zh: `删除 ${name} 将永久删除其 ${figure(rows)} 行数据。确认请加上 --yes。`,
    },
    { kind: "usage" },
  );

export const datasetExists = (name: string): MillraceError =>
  new MillraceError(
    "DATASET_EXISTS",
    {
      en: `There is a dataset named ${name} already. Choose another name.`,
      zh: `已有名为 ${name} 的数据集。请另选名称。`,
    },
    { kind: "conflict" },
  );
