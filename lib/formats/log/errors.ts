import { MillraceError, notice, type Notice, type Wording } from "@/lib/core/errors";
import { excerpt } from "../errors";

export function unstructured(file: string): MillraceError {
  return new MillraceError("FILE_UNSTRUCTURED", {
    en: `${file} is neither a table nor a log with times. Describe its lines with a pattern or column widths, take each line as a row, or read it as a table.`,
    zh: `${file} 既不是表格，也不是带时间的日志。请用匹配模式或列宽说明每行的结构、把每行作为一条记录，或按表格读取。`,
    remedies: [
      { name: "pattern" },
      { name: "widths" },
      { name: "format", value: "log" },
      { name: "format", value: "csv" },
    ],
  });
}

export function badPattern({ en, zh }: Wording): MillraceError {
  return new MillraceError("PATTERN_INVALID", {
    en: `The pattern ${en}. Write a regular expression with named groups, such as (?<time>\\S+) (?<message>.*), or paste the layout line of nginx, Logback, Log4j or Python.`,
    zh: `匹配模式${zh}。请填写带命名分组的正则表达式，如 (?<time>\\S+) (?<message>.*)，或粘贴 nginx、Logback、Log4j、Python 的日志格式。`,
    remedies: [{ name: "pattern" }],
  });
}

export function patternUnmatched(file: string, line: string): MillraceError {
  return new MillraceError("PATTERN_UNMATCHED", {
    en: `The pattern matches none of the first lines of ${file}, such as "${excerpt(line)}". Correct it, or leave it out to have the layout recognised.`,
    zh: `匹配模式与 ${file} 开头的各行均不匹配，例如“${excerpt(line)}”。请修改，或留空以自动识别格式。`,
    remedies: [{ name: "pattern" }],
  });
}

export function yearAssumed(year: number): Notice {
  return notice("YEAR_ASSUMED", {
    en: `The log names no year, so its first record was put in ${year}, the latest year that puts no record in the future. You can set another year.`,
    zh: `日志中没有年份，第一条记录按 ${year} 年读取（不会使任何记录落在未来的最近年份）。也可以指定其他年份。`,
    remedies: [{ name: "year" }],
  });
}
