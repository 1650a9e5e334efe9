import { notice, type Notice } from "@/lib/core/errors";
import { formatCount } from "@/lib/core/format-count";
import { quoteAll, type TableLabel } from "./errors";

export function tablesLeftOut(chosen: TableLabel, others: TableLabel[]): Notice {
  const headers = quoteAll(others.map(({ header }) => header));
  return notice("TABLES_LEFT_OUT", {
    en: `The table at line ${chosen.row} was read, as it has the dataset's columns. The file's other tables were left out: ${headers}. You can choose another table.`,
    zh: `第 ${chosen.row} 行起的表与数据集的列相符，已读取。文件中的其他表未导入：${headers}。也可以另选一张表。`,
    remedies: [{ name: "table" }],
  });
}

export function rowNamesAssumed(): Notice {
  return notice("ROW_NAMES", {
    en: "The header is one cell shorter than the records, so their first cells were read as row names, as R writes them. If a different name is missing, name all the columns yourself.",
    zh: "表头比记录少一个单元格，因此把每条记录的第一格视为行名（R 的导出格式）。若缺的是其他列名，请自行填写全部列名。",
    remedies: [{ name: "columns" }],
  });
}

export function lastColumnsAbsent(headers: string[]): Notice {
  return notice("LAST_COLUMNS_ABSENT", {
    en: `The records end before the header does, so ${quoteAll(headers)} were left empty. If the header is wrong, name the columns yourself.`,
    zh: `记录的单元格比表头少，因此 ${quoteAll(headers)} 留空。若表头有误，请自行为各列命名。`,
    remedies: [{ name: "columns" }],
  });
}

export function formulasUncalculated({ count, cells }: { count: number; cells: string[] }): Notice {
  const list = cells.join(", ") + (count > cells.length ? ", …" : "");
  return notice("FORMULAS_WITHOUT_RESULT", {
    en: `Formulas without a stored result were read as empty (${formatCount(count)} in all): ${list}. Open the workbook in Excel, WPS or LibreOffice, save it, and import it in place of this one.`,
    zh: `有 ${formatCount(count)} 个公式没有保存计算结果，已按空值读取：${list}。请用 Excel、WPS 或 LibreOffice 打开并保存后，重新导入以替换本次导入。`,
  });
}

export function headerAssumedAbsent(row: number): Notice {
  return notice("NO_HEADER", {
    en: `Line ${row} looks like a record, so the file was read as having no header. You can name the columns, or use that line as the header.`,
    zh: `第 ${row} 行看起来是一条记录，因此按无表头读取。可以为各列命名，或把该行作为表头。`,
    remedies: [{ name: "columns" }, { name: "header", value: true }],
  });
}

export function recordsTakenFrom(key: string): Notice {
  return notice("RECORDS_KEY", {
    en: `The records are those under the key "${key}"; the rest of the file was left out. You can choose another key, or read the whole file as one record.`,
    zh: `记录取自键“${key}”，文件的其余内容未导入。可以另选一个键，或把整个文件作为一条记录。`,
    remedies: [{ name: "records" }, { name: "records", value: "." }],
  });
}

export function sheetsPassedOver(sheet: string, others: string[]): Notice {
  return notice("SHEETS_LEFT_OUT", {
    en: `The sheet "${sheet}" was read. ${quoteAll(others)} looked like notes and ${others.length === 1 ? "was" : "were"} left out. You can choose another sheet.`,
    zh: `已读取工作表“${sheet}”，${quoteAll(others)} 被视为说明而未导入。也可以另选工作表。`,
    remedies: [{ name: "sheet" }],
  });
}
