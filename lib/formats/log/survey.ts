import type { Notice } from "@/lib/core/errors";
import { MAX_SHARDS } from "@/lib/core/limits";
import { afterLineEnd, LineBoundaries } from "../boundaries";
import { uncoloured } from "./colours";
import { yearAssumed } from "./errors";
import { monthNear } from "./months";
import type { LogFormat, Section } from "./schema";
import { TemplateParser } from "./template-parser";
import { DIRECTIVE, sectionAfter, w3cFields } from "./w3c-parser";

/** No zone's clocks are further ahead of UTC. */
const AHEAD_MS = 14 * 3_600_000;

/**
 * Collects what a record's meaning takes from the lines before it: the directives of a W3C log, and the turns of the
 * year in a log that names none. With these in the format, each chunk can be read on its own.
 */
export class Survey {
  private readonly sections: Section[] | undefined;
  private readonly parser: TemplateParser | undefined;
  private readonly months: NonNullable<LogFormat["months"]> = [];
  /** The newest time, as the number MMddHH, within the last of `months`. */
  private newest = 0;

  constructor(private readonly format: LogFormat) {
    const { layout } = format;
    const parser = layout.type === "template" ? new TemplateParser(layout) : undefined;
    this.sections = layout.type === "w3c" ? [] : undefined;
    this.parser = parser?.time?.lacksYear ? parser : undefined;
  }

  get isNeeded(): boolean {
    return this.sections !== undefined || this.parser !== undefined;
  }

  /** Takes whole lines. */
  add(text: Buffer, firstRow: number): void {
    const { sections, parser } = this;
    const bytes = this.format.coloured ? uncoloured(text) : text;
    const lines = new LineBoundaries();
    for (let at = 0, row = firstRow; at < bytes.length; row++) {
      const end = lines.end(bytes, at);
      if (sections && bytes[at] === DIRECTIVE) {
        const section = sectionAfter(sections.at(-1), bytes.toString("utf8", at, end), row);
        if (section) sections.push(section);
      } else if (parser?.begins(bytes, at, end) && parser.time!.isPlausible())
        this.addTime(row, parser.time!.month, parser.time!.hourOfYear);
      at = afterLineEnd(bytes, end, true);
    }
  }

  /** `year` is that of the first record. */
  result(year?: number): { format: LogFormat; warnings: Notice[] } {
    const { format, sections, months } = this;
    if (sections)
      return { format: { ...format, fields: w3cFields(sections), layout: { type: "w3c", sections } }, warnings: [] };
    if (months.length === 0) return { format, warnings: [] };
    const firstYear = year ?? this.latestFirstYear();
    return {
      format: { ...format, months: months.map(({ row, month }) => ({ row, month: month + 12 * firstYear })) },
      warnings: year === undefined ? [yearAssumed(firstYear)] : [],
    };
  }

  private addTime(row: number, monthOfYear: number, hourOfYear: number): void {
    const reached = this.months.at(-1)?.month;
    const month = reached === undefined ? monthOfYear - 1 : monthNear(reached, monthOfYear);
    if (month === reached) this.newest = Math.max(this.newest, hourOfYear);
    // An import of more months than a dataset can have fails anyway.
    else if ((reached === undefined || month > reached) && this.months.length <= MAX_SHARDS) {
      this.months.push({ row, month });
      this.newest = hourOfYear;
    }
  }

  private latestFirstYear(): number {
    const now = new Date(Date.now() + AHEAD_MS);
    const hourOfYear = (now.getUTCMonth() + 1) * 10_000 + now.getUTCDate() * 100 + now.getUTCHours();
    return now.getUTCFullYear() - (this.newest > hourOfYear ? 1 : 0) - Math.floor(this.months.at(-1)!.month / 12);
  }
}

/** For the tail of a followed file, whose rows keep their numbers although lines above them were not fetched. */
export function withRowsShifted({ layout, months, ...format }: LogFormat, shift: number): LogFormat {
  const shifted = <Entry extends { row: number }>(entries: Entry[]): Entry[] =>
    entries.map((entry) => ({ ...entry, row: entry.row + shift }));
  return {
    ...format,
    layout: layout.type === "w3c" ? { ...layout, sections: shifted(layout.sections) } : layout,
    months: months && shifted(months),
  };
}
