import { Parser } from "htmlparser2";
import { MAX_FIELDS, MAX_NESTING, MAX_RECORD_BYTES } from "@/lib/core/limits";
import { markupFile, recordTooLarge, tooManyColumns } from "../errors";
import { numberCell, quoted } from "../sheets";
import type { Block, InputFile, SheetPacking, TextPacking } from "../types";
import { numberText } from "../xlsx/numbers";
import { pageCutOff } from "./errors";

const UNSEEN = new Set(["script", "style", "title", "xml"]);
const BREAKS = new Set(["br", "p", "div", "li"]);
/** A number as a narrow or rounded cell shows it. Excel and LibreOffice keep the exact one in an attribute. */
const SHOWN_NUMBER = /^(-?[\d,]+\.\d+(E[-+]\d+)?|-?\d{1,3}(,\d{3})+|#+)$/;
const PIECE_BYTES = 65_536;

interface Cell {
  text: string;
  attributes: Record<string, string>;
}

interface Table {
  cell?: Cell;
  /** The open row's cells, as CSV. It has holes where it is empty. */
  cells: string[];
  column: number;
  row: number;
  /** By column, the cells that span rows. */
  spans: Array<{ lastRow: number; value?: string } | undefined>;
}

function csvOf({ text, attributes }: Cell): string | undefined {
  const shown = text.replace(/ *\n */g, "\n").trim();
  const exact = attributes["x:num"] ?? attributes.sdval;
  if (exact && SHOWN_NUMBER.test(shown)) return numberCell(numberText(exact, undefined, false));
  return shown === "" ? undefined : quoted(shown);
}

/** Writes the rows of a page's tables one below the other, as a spreadsheet shows them. */
class TableWriter {
  lines = "";
  /** Rows so far that have any value, and those that have several. */
  filledRows = 0;
  wideRows = 0;
  /** The open tables, the innermost last. */
  readonly tables: Table[] = [];
  private rows = 0;
  private rowLength = 0;
  private isUnseen = false;

  constructor(private readonly file: InputFile) {}

  onopentag(name: string, attributes: Record<string, string>): void {
    const table = this.tables.at(-1);
    this.isUnseen ||= UNSEEN.has(name);
    if (name === "table") {
      if (this.tables.length >= MAX_NESTING) throw markupFile(this.file.name);
      this.tables.push({ cells: [], column: 0, row: 0, spans: [] });
    } else if (table && (name === "td" || name === "th")) {
      this.endCell(table);
      table.cell = { text: "", attributes };
    } else if (table && name === "tr" && (table.cell || table.column > 0)) this.endRow(table);
    else if (table?.cell && BREAKS.has(name)) table.cell.text += "\n";
  }

  ontext(text: string): void {
    const cell = this.tables.at(-1)?.cell;
    if (!cell || this.isUnseen) return;
    cell.text += text.replace(/[ \t]*[\r\n][ \t\r\n]*/g, " ").replaceAll("\u00a0", " ");
    if ((this.rowLength += text.length) > MAX_RECORD_BYTES) throw recordTooLarge(this.file.name, this.rows + 1);
  }

  onclosetag(name: string): void {
    const table = this.tables.at(-1);
    if (UNSEEN.has(name)) this.isUnseen = false;
    if (!table) return;
    if (name === "td" || name === "th") this.endCell(table);
    else if (name === "tr" && !this.isOneCellInAnother(table)) this.endRow(table);
    else if (name === "table") {
      const { cells } = table;
      if (this.isOneCellInAnother(table))
        this.tables.at(-2)!.cell!.text += cells[0]?.slice(1, -1).replaceAll('""', '"') ?? "";
      else if (table.cell || table.column > 0) this.endRow(table);
      this.tables.pop();
      if (table.row > 0) this.write([]);
    }
  }

  /** A table of one cell inside another table's cell is only layout, so its text belongs to the outer cell. */
  private isOneCellInAnother({ row, column, cells }: Table): boolean {
    return row === 0 && column <= 1 && (cells[0] ?? '"').startsWith('"') && this.tables.at(-2)?.cell !== undefined;
  }

  private endCell(table: Table): void {
    const { cell, spans, row } = table;
    if (!cell) return;
    while ((spans[table.column]?.lastRow ?? -1) >= row) table.column++;
    const value = csvOf(cell);
    if (value !== undefined) table.cells[table.column] = value;
    const [across, down] = [cell.attributes.colspan, cell.attributes.rowspan].map((span) =>
      Math.max(parseInt(span!) || 1, 1),
    );
    if (table.column + across! > MAX_FIELDS) throw tooManyColumns(this.file.name, MAX_FIELDS);
    for (let i = 0; i < across! && down! > 1; i++)
      spans[table.column + i] = { lastRow: row + down! - 1, value: i === 0 ? value : undefined };
    table.column += across!;
    table.cell = undefined;
  }

  private endRow(table: Table): void {
    this.endCell(table);
    const { cells, spans, row } = table;
    // A row with nothing of its own is the lower part of a tall record, and not another one.
    if (cells.length > 0) {
      spans.forEach((span, column) => {
        if (span?.value !== undefined && span.lastRow >= row) cells[column] = span.value;
      });
    }
    this.write(cells);
    Object.assign(table, { cells: [], column: 0, row: row + 1 });
  }

  private write(cells: string[]): void {
    this.lines += `${cells.join(",")}\n`;
    this.rows++;
    this.rowLength = 0;
    if (cells.length > 0) this.filledRows++;
    if (cells.length > 1) this.wideRows++;
  }
}

async function* writeTables(file: InputFile, text: AsyncIterable<Block>, writer: TableWriter): AsyncGenerator<Block> {
  const parser = new Parser(writer);
  const decoder = new TextDecoder();
  for await (const { bytes, bytesRead } of text) {
    for (let start = 0; start < bytes.length; start += PIECE_BYTES) {
      parser.write(decoder.decode(bytes.subarray(start, start + PIECE_BYTES), { stream: true }));
      yield { bytes: Buffer.from(writer.lines), bytesRead };
      writer.lines = "";
    }
  }
  if (writer.tables.length > 0 && !file.partial) throw pageCutOff(file.name);
}

/** The tables of a page as CSV, with one record for each of their rows. `text` is the page as UTF-8. */
export function tableBlocks(file: InputFile, text: AsyncIterable<Block>): AsyncGenerator<Block> {
  return writeTables(file, text, new TableWriter(file));
}

/** Refuses a page without a table of data, such as the error page that a download gave in place of the file. */
export async function findTables(
  file: InputFile,
  text: AsyncIterable<Block>,
  markup: TextPacking,
): Promise<SheetPacking> {
  const writer = new TableWriter(file);
  const isNamedAsWorkbook = /\.xls(\.gz)?$/i.test(file.name);
  for await (const _ of writeTables(file, text, writer)) {
    if (writer.wideRows > 1 || (isNamedAsWorkbook && (writer.wideRows > 0 || writer.filledRows > 1)))
      return { container: "html", markup, sheet: "", sheets: [], passedOver: [] };
  }
  throw markupFile(file.name);
}
