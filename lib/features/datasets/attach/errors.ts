import { MillraceError, type NoticeDescription, type Wording } from "@/lib/core/errors";
import { conflict } from "../errors";

const refusals = {
  retainMonths: {
    en: "Millrace never deletes from attached tables. Turn off retention.",
    zh: "Millrace 不会删除挂载表中的数据。请关闭数据保留。",
    remedies: [{ name: "dataset.retainMonths", value: null }],
  },
  lateLookup: {
    en: "Millrace fills no columns of attached tables after an import. Run the lookup during the import.",
    zh: "Millrace 不会在导入之后再填充挂载表的列。请改为在导入期间查找。",
    remedies: [{ name: "dataset.lookups.when", value: "import" }],
  },
  afterUndo: {
    en: "An import into attached tables cannot be undone. Remove the after-undo SQL.",
    zh: "导入到挂载表的数据无法撤销。请删除撤销后 SQL。",
    remedies: [{ name: "dataset.afterUndo", value: null }],
  },
  wildcard: {
    en: "A pattern with * is for reading only, since it does not say where a row belongs. Use {yyyy}, {MM} and {dd}, or one table.",
    zh: "带 * 的表名模式只能用于读取，因为它无法确定一行应写入哪张表。请改用 {yyyy}、{MM}、{dd} 或单张表。",
  },
} satisfies Record<string, NoticeDescription>;

export const notOnAttached = (what: keyof typeof refusals): MillraceError =>
  new MillraceError("ATTACHED_UNSUPPORTED", refusals[what]);

export const columnFixed = (column: string): MillraceError =>
  new MillraceError("ATTACHED_UNSUPPORTED", {
    en: `Millrace never alters attached tables, so "${column}" keeps the name and type that it has there.`,
    zh: `Millrace 不会修改挂载表的结构，因此“${column}”的名称和类型须与表中一致。`,
  });

export const notInTable = (column: string, pattern: string, known: string[]): MillraceError =>
  new MillraceError("TABLE_COLUMN_UNKNOWN", {
    en: `${pattern} has no column "${column}", and Millrace adds none. Its columns are: ${known.join(", ")}.`,
    zh: `${pattern} 中没有“${column}”列，Millrace 也不会添加列。现有的列：${known.join("、")}。`,
  });

export const rejectNeedsTable = (): MillraceError =>
  new MillraceError("ATTACHED_ONLY", {
    en: "Only attached tables can reject duplicates. Replace or skip them instead.",
    zh: "只有挂载表可以拒收重复记录。请改为替换或跳过。",
    remedies: [
      { name: "dataset.onDuplicate", value: "replace" },
      { name: "dataset.onDuplicate", value: "skip" },
    ],
  });

export const holdsOwnRows = (name: string): MillraceError =>
  conflict("DATASET_NOT_ATTACHED", {
    en: `${name} has imports of its own, so tables cannot be attached to it. Choose another name, or drop it first.`,
    zh: `${name} 已有自己的导入，不能再挂载表。请另选名称，或先删除该数据集。`,
  });

export const staysAttached = (name: string): MillraceError =>
  conflict("DATASET_ATTACHED", {
    en: `${name} is attached to tables, so its definition must name them. Start from its current definition, or drop the dataset, which leaves the tables.`,
    zh: `${name} 是挂载的数据集，定义中必须指明所挂载的表。请在现有定义上修改，或删除该数据集（表会保留）。`,
    remedies: [{ name: "dataset.table" }],
  });

export const importsUnderWay = (name: string): MillraceError =>
  conflict("DATASET_BUSY", {
    en: `An import into ${name} has not ended, so it cannot be pointed at other tables yet. Wait for the import, or cancel it.`,
    zh: `${name} 还有未结束的导入，暂时不能改为其他表。请等待导入结束，或取消导入。`,
  });

export const detachNeedsYes = (name: string, dependants: Wording[]): MillraceError =>
  new MillraceError("CONFIRMATION_NEEDED", {
    en: `Dropping ${name} deletes its definition, saved views and rejects. Its tables stay as they are. ${dependants.map(({ en }) => `${en} `).join("")}Confirm to continue.`,
    zh: `删除 ${name} 将删除其定义、已保存的视图和拒收记录，挂载的表保持不变。${dependants.map(({ zh }) => zh).join("")}请确认是否继续。`,
    remedies: [{ name: "yes", value: true }],
    kind: "usage",
    details: { rows: 0, dependants },
  });
