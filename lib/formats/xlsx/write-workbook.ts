import { ReadableStream as NodeStream } from "node:stream/web";
import { Output, quoteCell } from "@/lib/core/values/output";
import type { ColumnType } from "@/lib/core/values/types";
import { asBuffer } from "../bytes";
import { PIECES_IN_USE, writeZip } from "../write-zip";
import { RowWriter } from "./write-rows";

const PIECE_BYTES = 1 << 20;
/** Lower ids are those of Excel's built-in number formats. */
const FIRST_FORMAT_ID = 164;

const DECLARATION = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n';
const SCHEMAS = "http://schemas.openxmlformats.org";
const MAIN = `xmlns="${SCHEMAS}/spreadsheetml/2006/main"`;
const RELATIONSHIPS = `${SCHEMAS}/officeDocument/2006/relationships`;
const CONTENT_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml";

export interface SheetColumn {
  name: string;
  type: ColumnType;
  /** As Excel spells it, such as `yyyy-mm-dd`. It must need no escaping in XML. */
  format?: string;
  /** In characters. */
  width: number;
}

/** Whole lines of CSV, with no header. Text is in quotes if it has a line break, or space at an end. */
type CsvBlocks = AsyncIterable<Uint8Array> | Uint8Array[];

function relationships(targets: Record<string, string>): string {
  const list = Object.entries(targets).map(
    ([type, target], index) =>
      `<Relationship Id="rId${index + 1}" Type="${RELATIONSHIPS}/${type}" Target="${target}"/>`,
  );
  return `<Relationships xmlns="${SCHEMAS}/package/2006/relationships">${list.join("")}</Relationships>`;
}

/** Style 0 is the plain one, and each format has the next. Excel insists on the font, the two fills and the border. */
function styles(formats: string[]): string {
  const codes = formats.map((code, index) => `<numFmt numFmtId="${FIRST_FORMAT_ID + index}" formatCode="${code}"/>`);
  const look = 'fontId="0" fillId="0" borderId="0"';
  const cellStyles = formats.map(
    (_, index) => `<xf numFmtId="${FIRST_FORMAT_ID + index}" ${look} xfId="0" applyNumberFormat="1"/>`,
  );
  return [
    `<styleSheet ${MAIN}>`,
    formats.length > 0 ? `<numFmts count="${formats.length}">${codes.join("")}</numFmts>` : "",
    '<fonts count="1"><font><sz val="11"/><name val="Calibri"/></font></fonts>',
    '<fills count="2"><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills>',
    '<borders count="1"><border><left/><right/><top/><bottom/><diagonal/></border></borders>',
    `<cellStyleXfs count="1"><xf numFmtId="0" ${look}/></cellStyleXfs>`,
    `<cellXfs count="${formats.length + 1}"><xf numFmtId="0" ${look} xfId="0"/>${cellStyles.join("")}</cellXfs>`,
    '<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>',
  ].join("");
}

/** All the files of the zip but the sheet. */
function smallParts(sheetName: string, formats: string[]): Record<string, string> {
  return {
    "[Content_Types].xml": [
      `<Types xmlns="${SCHEMAS}/package/2006/content-types">`,
      '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>',
      '<Default Extension="xml" ContentType="application/xml"/>',
      `<Override PartName="/xl/workbook.xml" ContentType="${CONTENT_TYPE}.sheet.main+xml"/>`,
      `<Override PartName="/xl/worksheets/sheet1.xml" ContentType="${CONTENT_TYPE}.worksheet+xml"/>`,
      `<Override PartName="/xl/styles.xml" ContentType="${CONTENT_TYPE}.styles+xml"/></Types>`,
    ].join(""),
    "_rels/.rels": relationships({ officeDocument: "xl/workbook.xml" }),
    "xl/workbook.xml": `<workbook ${MAIN} xmlns:r="${RELATIONSHIPS}"><bookViews><workbookView/></bookViews><sheets><sheet name="${sheetName}" sheetId="1" r:id="rId1"/></sheets></workbook>`,
    "xl/_rels/workbook.xml.rels": relationships({ worksheet: "worksheets/sheet1.xml", styles: "styles.xml" }),
    "xl/styles.xml": styles(formats),
  };
}

/** The sheet's XML. Its first row is the header, which stays in view. */
async function* sheetPieces(
  columns: Array<SheetColumn & { style: number }>,
  blocks: CsvBlocks,
): AsyncGenerator<Buffer> {
  // The buffers take turns, because leaving hundreds of them to the collector would cost time and memory.
  const buffers = Array.from({ length: PIECES_IN_USE }, () => new Output(65_536));
  let out = buffers[0]!;
  // A column's style is also that of its empty cells, which are left out.
  const widths = columns.map(
    ({ width, style }, index) =>
      `<col min="${index + 1}" max="${index + 1}" width="${width}" style="${style}" customWidth="1"/>`,
  );
  out.text(`${DECLARATION}<worksheet ${MAIN}><sheetViews><sheetView workbookViewId="0">`);
  out.text('<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/></sheetView></sheetViews>');
  out.text(`<cols>${widths.join("")}</cols><sheetData>`);
  const headers = columns.map((column) => ({ ...column, type: "text" as const }));
  new RowWriter(headers, 1).write(Buffer.from(`${columns.map(({ name }) => quoteCell(name)).join(",")}\n`), 0, out);
  const rows = new RowWriter(columns, 2);
  for await (const block of blocks) {
    const csv = asBuffer(block);
    for (let at = 0; at < csv.length;) {
      at = rows.write(csv, at, out);
      if (out.length < PIECE_BYTES) continue;
      yield out.written();
      out = buffers[(buffers.indexOf(out) + 1) % buffers.length]!;
      out.length = 0;
    }
  }
  out.text("</sheetData></worksheet>");
  yield out.written();
}

/** A workbook of one sheet, whose name must need no escaping in XML. Text in it is never a formula. */
export function writeWorkbook(
  sheetName: string,
  columns: SheetColumn[],
  blocks: CsvBlocks,
): ReadableStream<Uint8Array> {
  const formats = [...new Set(columns.flatMap(({ format }) => format ?? []))];
  const styled = columns.map((column) => ({ ...column, style: formats.indexOf(column.format!) + 1 }));
  const zip = writeZip([
    ...Object.entries(smallParts(sheetName, formats)).map(([name, xml]) => ({
      name,
      pieces: [Buffer.from(DECLARATION + xml)],
    })),
    { name: "xl/worksheets/sheet1.xml", pieces: sheetPieces(styled, blocks) },
  ]);
  // TypeScript's declarations for browsers lack `ReadableStream.from`, so Node's own are used.
  return NodeStream.from(zip) as ReadableStream<Uint8Array>;
}
