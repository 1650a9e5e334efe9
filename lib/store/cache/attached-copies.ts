import { rm } from "node:fs/promises";
import { sql } from "kysely";
import { unionAll } from "../query/fragments";
import type { RowSource, Segment } from "../query/row-source";
import { copyRows, type Workplace } from "./copy-rows";
import { csvLine } from "./csv-lines";
import { digest, type Piece, type PieceFolder } from "./piece-folder";
import { copiedColumns } from "./source";

/** A month's segments, each with all its rows. */
export function segmentsOf(source: RowSource, month: string): Segment[] {
  return source.segments({ snapshot: source, month, filter: null, ranges: [{}] });
}

const idOf = ({ scan, version }: Segment): string => JSON.stringify([scan.snapshot.scope, scan.month, version]);

/**
 * The pieces of attached tables. Each is named after a checksum of its rows, and serves a segment only once the server
 * has given that checksum for the segment's present version. So an answer is never older than the counts beside it.
 */
export class AttachedCopies {
  /** Each segment's last check, oldest first: the version that it was for, and the key that the rows had. */
  private readonly checks = new Map<string, { id: string; key?: string }>();

  constructor(private readonly folder: PieceFolder) {}

  pieceOf(segment: Segment, pieces: Piece[]): Piece | undefined {
    const id = idOf(segment);
    const key = [...this.checks.values()].find((check) => check.id === id)?.key;
    return pieces.find((piece) => piece.key === key);
  }

  /** Whether a piece may still hold rows that the tables have. */
  mayServe(source: RowSource, { month, key }: Piece): boolean {
    if (!source.shards.some((shard) => shard.month === month)) return false;
    return segmentsOf(source, month).some(({ name }) => !this.checks.has(name) || this.checks.get(name)!.key === key);
  }

  /** Of the segments that have a new version, the one that has waited longest, and else the newest. */
  nextDue(source: RowSource): Segment | undefined {
    const segments = source.shards.toReversed().flatMap(({ month }) => segmentsOf(source, month));
    const order = [...this.checks.keys()];
    return segments
      .filter((segment) => this.checks.get(segment.name)?.id !== idOf(segment))
      .sort((a, b) => order.indexOf(a.name) - order.indexOf(b.name))[0];
  }

  hasChecked({ name }: Segment): boolean {
    return this.checks.has(name);
  }

  /** Compares a segment with the pieces. If none matches it is copied, unless it has changed since its last check. */
  async check(place: Workplace, segment: Segment, hasRoom: boolean): Promise<void> {
    const { snapshot: source, month } = segment.scan;
    const [columns, tables] = [copiedColumns(source, month), source.tables(segment.scan)];
    const keyOf = (rows: unknown, checksum: unknown): string =>
      digest([columns.map(({ field }) => field), month, String(rows), String(checksum)]);
    const pieces = this.folder.list().filter((piece) => piece.month === month);
    const before = this.checks.get(segment.name)?.key;
    const check: { id: string; key?: string } = { id: idOf(segment) };
    try {
      if (pieces.length > 0 || (hasRoom && before)) {
        const line = csvLine(columns);
        const sums = tables.map((table) => sql`SELECT COUNT(*) AS size, SUM(CRC32(${line})) AS crc ${table}`);
        const query = sql<{ size: string; crc: string }>`SELECT SUM(size) AS size, COALESCE(SUM(crc), 0) AS crc
          FROM (${unionAll(sums)}) sums`;
        const [row] = await source.store.read(place.signal, (session) => session.rows(query));
        check.key = keyOf(row!.size, row!.crc);
      }
      const isQuiet = before === undefined || before === check.key;
      if (!hasRoom || !isQuiet || pieces.some(({ key }) => key === check.key)) return;
      const copy = await copyRows(place, { server: source.store, columns, tables, sums: true });
      const key = (check.key = keyOf(copy.rows, copy.checksum));
      await this.folder.add(copy.file, { ...copy, month, key }).finally(() => rm(copy.file, { force: true }));
    } finally {
      this.checks.delete(segment.name);
      this.checks.set(segment.name, check);
    }
  }
}
