import { MillraceError, type NoticeDescription } from "@/lib/core/errors";
import { formatCount } from "@/lib/core/format-count";
import {
  formatBytes,
  MAX_FILE_BYTES,
  MAX_LINES,
  MAX_PACKING_RATIO,
  MAX_RECORD_BYTES,
  MAX_SHARED_TEXT_BYTES,
  MAX_UNPACKED_BYTES,
  MAX_ZIP_ENTRIES,
} from "@/lib/core/limits";

function tooLarge(code: string, description: NoticeDescription): MillraceError {
  return new MillraceError(code, { ...description, kind: "tooLarge" });
}

/** Enough of a person's text to recognise it in a message. */
export function excerpt(text: string): string {
  return text.length > 60 ? `${text.slice(0, 60).replace(/\p{Cs}/u, "")}…` : text;
}

export function quoteAll(names: readonly string[]): string {
  return (
    names
      .slice(0, 12)
      .map((name) => `"${excerpt(name)}"`)
      .join(", ") + (names.length > 12 ? ", …" : "")
  );
}

export function emptyFile(file: string): MillraceError {
  return new MillraceError("FILE_EMPTY", {
    en: `${file} is empty: it holds no records. Check that the export or the transfer finished.`,
    zh: `${file} 是空文件，没有任何记录。请确认导出或传输已经完成。`,
  });
}

export function binaryFile(file: string, mimeType: string | null): MillraceError {
  const kind = mimeType && mimeType !== "application/octet-stream" ? ` (${mimeType})` : "";
  return new MillraceError("FILE_NOT_TEXT", {
    en: `${file} is binary${kind}, not text. Millrace reads CSV, JSON, logs, .xlsx and .xls, also inside gzip or zip. If it is text, save it as UTF-8.`,
    zh: `${file} 是二进制文件${kind}，不是文本。Millrace 可读取 CSV、JSON、日志、.xlsx、.xls 及其 gzip、zip 压缩包。如确为文本，请另存为 UTF-8。`,
  });
}

export function markupFile(file: string): MillraceError {
  return new MillraceError("FILE_IS_MARKUP", {
    en: `${file} holds HTML or XML with no table that Millrace can read. If a spreadsheet opens it, save it as .xlsx or CSV; if it is an error page, download the file again.`,
    zh: `${file} 的内容是 HTML 或 XML，其中没有可读取的表格。若表格软件能打开，请另存为 .xlsx 或 CSV；若是错误页面，请重新下载。`,
  });
}

export function nestedArchive(file: string): MillraceError {
  return new MillraceError("FILE_IS_ARCHIVE", {
    en: `${file} is an archive that cannot be read as one file. Unpack it and import the files inside.`,
    zh: `${file} 是压缩包，无法作为单个文件读取。请解压后导入其中的文件。`,
  });
}

export function damagedFile(file: string, kind: "gzip" | "zip" | "xlsx", cause: unknown): MillraceError {
  return new MillraceError("FILE_DAMAGED", {
    en: `${file} is a damaged or incomplete ${kind} file. Copy or export it again.`,
    zh: `${file} 是已损坏或不完整的 ${kind} 文件。请重新复制或导出。`,
    cause,
  });
}

export function encryptedZip(file: string): MillraceError {
  return new MillraceError("ZIP_ENCRYPTED", {
    en: `${file} has a password. Unpack it and import the files inside.`,
    zh: `${file} 设有密码。请解压后导入其中的文件。`,
  });
}

export function unknownCompression(file: string): MillraceError {
  return new MillraceError("ZIP_COMPRESSION_UNKNOWN", {
    en: `${file} is compressed in a way that Millrace cannot unpack, such as LZMA or bzip2. Unpack it and import the files inside.`,
    zh: `${file} 使用了 Millrace 不支持的压缩方式（如 LZMA、bzip2）。请解压后导入其中的文件。`,
  });
}

export function tooManyEntries(file: string): MillraceError {
  return tooLarge("ZIP_TOO_MANY_FILES", {
    en: `${file} holds more than ${MAX_ZIP_ENTRIES} files. Split it into smaller archives.`,
    zh: `${file} 内的文件超过 ${MAX_ZIP_ENTRIES} 个。请拆分为多个压缩包。`,
  });
}

export function fileTooLarge(file: string): MillraceError {
  const [size, lines] = [formatBytes(MAX_FILE_BYTES), formatCount(MAX_LINES)];
  return tooLarge("FILE_TOO_LARGE", {
    en: `${file} is over the limit of ${size} or ${lines} lines. Split it into parts.`,
    zh: `${file} 超过了 ${size} 或 ${lines} 行的上限。请拆分后导入。`,
  });
}

export function unpacksTooLarge(file: string): MillraceError {
  const size = formatBytes(MAX_UNPACKED_BYTES);
  return tooLarge("FILE_UNPACKS_TOO_LARGE", {
    en: `${file} unpacks to more than ${size}, or to more than ${MAX_PACKING_RATIO} times its size. Unpack it yourself and import the parts.`,
    zh: `${file} 解压后超过 ${size} 或自身大小的 ${MAX_PACKING_RATIO} 倍。请自行解压后分批导入。`,
  });
}

export function workbookTooLarge(file: string): MillraceError {
  const size = formatBytes(MAX_SHARED_TEXT_BYTES);
  return tooLarge("WORKBOOK_TOO_LARGE", {
    en: `${file} holds more than ${size} of distinct text, or a cell of more than ${formatBytes(MAX_RECORD_BYTES)}. Save the sheet as CSV.`,
    zh: `${file} 中不重复的文本超过 ${size}，或有单元格超过 ${formatBytes(MAX_RECORD_BYTES)}。请将工作表另存为 CSV。`,
  });
}

export function recordTooLarge(file: string, row: number): MillraceError {
  const size = formatBytes(MAX_RECORD_BYTES);
  return tooLarge("RECORD_TOO_LARGE", {
    en: `The record at line ${row} of ${file} is longer than the limit of ${size}. Check that line for a quote or bracket that is never closed, or treat quotes as ordinary text.`,
    zh: `${file} 第 ${row} 行的记录超过了 ${size} 的上限。请检查该处是否有未闭合的引号或括号，或把引号当作普通字符读取。`,
    remedies: [{ name: "quote", value: "none" }],
  });
}

export function tooManyColumns(file: string, limit: number): MillraceError {
  return tooLarge("TOO_MANY_COLUMNS", {
    en: `${file} would give the dataset more than the limit of ${limit} columns. List the columns that you need, and ignore the others.`,
    zh: `${file} 会使数据集超过 ${limit} 列的上限。请只列出需要的列，并忽略其他列。`,
    remedies: [{ name: "dataset.otherColumns", value: "ignore" }],
  });
}

export function unknownEncoding(encoding: string): MillraceError {
  return new MillraceError("ENCODING_UNKNOWN", {
    en: `"${encoding}" is not an encoding that Millrace knows. Use a name such as utf-8, gb18030, big5, shift_jis or windows-1251.`,
    zh: `无法识别编码“${encoding}”。请使用 utf-8、gb18030、big5、shift_jis、windows-1251 等名称。`,
    remedies: [{ name: "encoding" }],
    kind: "usage",
  });
}

export function encodingUnclear(file: string): MillraceError {
  return new MillraceError("ENCODING_NEEDED", {
    en: `The encoding of ${file} is not clear: it is a rare one, or the file is damaged. Choose its encoding, such as windows-1253. For a damaged GBK file, gb18030 shows the line at fault.`,
    zh: `无法确定 ${file} 的编码：可能是少见的编码，也可能文件已损坏。请指定编码，如 windows-1253；若是损坏的 GBK 文件，指定 gb18030 可定位出错的行。`,
    remedies: [{ name: "encoding" }],
  });
}

export function undecodable(file: string, encoding: string, line: number): MillraceError {
  return new MillraceError("ENCODING_MISMATCH", {
    en: `Line ${line} of ${file} is not valid ${encoding}. Choose the file's encoding or, if it is damaged or mixes encodings, fix that line.`,
    zh: `${file} 第 ${line} 行不是有效的 ${encoding} 文本。请指定文件的编码；若文件已损坏或混用了编码，请修正该行。`,
    remedies: [{ name: "encoding" }],
  });
}

export function unreadableHeader(file: string, line: number): MillraceError {
  return new MillraceError("HEADER_UNREADABLE", {
    en: `The header at line ${line} of ${file} has a quote that is not closed at the end of its cell. Fix it, choose the delimiter, or treat quotes as ordinary text.`,
    zh: `${file} 第 ${line} 行的表头有未在单元格末尾闭合的引号。请修正该行、指定分隔符，或把引号当作普通字符读取。`,
    remedies: [{ name: "delimiter" }, { name: "quote", value: "none" }],
  });
}

export function secondHeader(file: string, { row, text }: { row: number; text: string }, rows: number): MillraceError {
  return new MillraceError("SECOND_HEADER", {
    en: `Line ${row} of ${file} ("${excerpt(text)}") has words above numbers or times, like a second header. Choose whether to skip it or read it as a record.`,
    zh: `${file} 第 ${row} 行（“${excerpt(text)}”）在数字或时间列中是文字，像是第二行表头。请选择跳过它，还是作为记录读取。`,
    remedies: [
      { name: "skipAfterHeader", value: rows },
      { name: "skipAfterHeader", value: 0 },
    ],
    details: { text: excerpt(text), rows },
  });
}

export function namesDoNotFit(file: string, names: number, cells: number): MillraceError {
  return new MillraceError("COLUMN_NAMES_MISMATCH", {
    en: `${names} column names were given, but the records of ${file} have ${cells} cells. Name every column, or check the delimiter.`,
    zh: `填写了 ${names} 个列名，但 ${file} 的记录有 ${cells} 个单元格。请为每一列命名，或检查分隔符。`,
    remedies: [{ name: "columns" }, { name: "delimiter" }],
  });
}

export function notJson(file: string, opening: string): MillraceError {
  return new MillraceError("JSON_INVALID", {
    en: `${file} starts with "${excerpt(opening)}", where JSON records start with [ or {. Remove the text before them, or read the file as CSV.`,
    zh: `${file} 以“${excerpt(opening)}”开头，而 JSON 记录应以 [ 或 { 开头。请删去记录之前的内容，或按 CSV 读取。`,
    remedies: [{ name: "format", value: "csv" }],
  });
}

export function notRecords(file: string): MillraceError {
  return new MillraceError("JSON_NOT_RECORDS", {
    en: `${file} does not hold a list of objects, one for each record. Export it as records, like [{"a": 1}, {"a": 2}], or as CSV, or read the whole file as one record.`,
    zh: `${file} 不是“每条记录一个对象”的列表。请导出为 [{"a": 1}, {"a": 2}] 这样的记录形式或 CSV，或把整个文件作为一条记录读取。`,
    remedies: [{ name: "records", value: "." }],
  });
}

export function jsonCutOff(file: string, record: number): MillraceError {
  return new MillraceError("JSON_INCOMPLETE", {
    en: `${file} ends in the middle of its JSON, at record ${record}: it is cut off, or a quote or bracket is missing. Export or copy it again.`,
    zh: `${file} 的 JSON 在第 ${record} 条记录处中断：文件被截断，或缺少引号、括号。请重新导出或复制。`,
  });
}

export function jsonContinues(file: string, record: number): MillraceError {
  return new MillraceError("JSON_CONTINUES", {
    en: `${file} continues after its list of records ends, at record ${record}. Check there for a stray bracket, choose the key that holds the records, or read the file as JSON Lines.`,
    zh: `${file} 的记录数组在第 ${record} 条处结束，但其后还有内容。请检查是否有多余的括号、指定记录所在的键，或按 JSON Lines 读取。`,
    remedies: [{ name: "records" }, { name: "format", value: "jsonl" }],
  });
}

export function whichRecords(file: string, keys: string[]): MillraceError {
  return new MillraceError("RECORDS_KEY_NEEDED", {
    en: `${file} has lists under the keys ${quoteAll(keys)}. Choose the one that holds the records.`,
    zh: `${file} 在 ${quoteAll(keys)} 这些键下都有列表。请选择记录所在的键。`,
    remedies: [{ name: "records" }],
    details: { keys },
  });
}

export function noSuchRecords(file: string, key: string): MillraceError {
  return new MillraceError("RECORDS_KEY_NOT_FOUND", {
    en: `${file} has no list under the key "${key}" near its start. Correct the key, or leave it empty.`,
    zh: `${file} 的开头部分没有位于键“${key}”下的数组。请更正键名，或将其留空。`,
    remedies: [{ name: "records" }],
  });
}

export function whichSheet(file: string, sheets: string[], asked?: string): MillraceError {
  return new MillraceError("SHEET_NEEDED", {
    en: `${file} has ${asked ? `no sheet "${asked}", only` : "data in"} the sheets ${quoteAll(sheets)}. Choose one.`,
    zh: `${file} ${asked ? `没有工作表“${asked}”，只有` : "有多个含数据的工作表："}${quoteAll(sheets)}。请选择一个。`,
    remedies: [{ name: "sheet" }],
    details: { sheets },
  });
}

/** How a person knows one of a file's tables: by its header and that header's line. */
export interface TableLabel {
  row: number;
  header: string;
}

export function whichTable(file: string, tables: TableLabel[], asked?: number): MillraceError {
  const list = (entry: (table: TableLabel, number: number) => string, separator: string): string =>
    tables
      .slice(0, 12)
      .map((table, i) => entry(table, i + 1))
      .join(separator) + (tables.length > 12 ? `${separator}…` : "");
  const en = list(({ row, header }, number) => `${number} at line ${row} ("${header}")`, ", ");
  const zh = list(({ row, header }, number) => `表 ${number} 在第 ${row} 行（“${header}”）`, "，");
  const skip = tables[0]!.row - 1;
  const description: NoticeDescription = asked
    ? {
        en: `${file} has no table ${asked}, only table ${en}. Choose one of those.`,
        zh: `${file} 中没有表 ${asked}：${zh}。请从中选择。`,
        remedies: [{ name: "table" }],
      }
    : {
        en: `${file} holds several tables, one below the other: ${en}. Choose one, or read them as one table.`,
        zh: `${file} 中有上下排列的多张表：${zh}。请选择一张，或作为同一张表读取。`,
        remedies: [{ name: "table" }, { name: "skipLines", value: skip }],
      };
  return new MillraceError("TABLE_NEEDED", { ...description, details: { tables } });
}
