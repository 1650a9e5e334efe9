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

function keyOf({ scan: { snapshot, month } }: Segment, rows: unknown, checksum: unknown): string {
  return digest([copiedColumns(snapshot, month).map(({ field }) => field), month, String(rows), String(checksum)]);
}

/** The key that a copy of a segment would have now, from the server. */
async function readKey(segment: Segment, signal: AbortSignal): Promise<string> {
  const { snapshot: source, month } = segment.scan;
  const line = csvLine(copiedColumns(source, month));
  const sums = source
    .tables(segment.scan)
    .map((table) => sql`SELECT COUNT(*) AS size, SUM(CRC32(${line})) AS crc ${table}`);
  const query = sql<{ size: string; crc: string }>`SELECT SUM(size) AS size, COALESCE(SUM(crc), 0) AS crc
    FROM (${unionAll(sums)}) sums`;
  const [row] = await source.store.read(signal, (session) => session.rows(query));
  return keyOf(segment, row!.size, row!.crc);
}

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
    const pieces = this.folder.list().filter(({ month }) => month === segment.scan.month);
    const before = this.checks.get(segment.name)?.key;
    let key: string | undefined;
    try {
      if (pieces.length > 0 || (hasRoom && before)) key = await readKey(segment, place.signal);
      const isQuiet = before === undefined || before === key;
      if (hasRoom && isQuiet && !pieces.some((piece) => piece.key === key)) ({ key } = await this.copy(place, segment));
    } finally {
      this.record(segment, key);
    }
  }

  /** Copies a segment, which also confirms the piece for the segment's present version. */
  async copy(place: Workplace, segment: Segment): Promise<Piece> {
    const { snapshot: source, month } = segment.scan;
    const [columns, tables] = [copiedColumns(source, month), source.tables(segment.scan)];
    const copy = await copyRows(place, { server: source.store, columns, tables, sums: true });
    const key = keyOf(segment, copy.rows, copy.checksum);
    const piece = await this.folder
      .add(copy.file, { ...copy, month, key })
      .finally(() => rm(copy.file, { force: true }));
    this.record(segment, key);
    return piece;
  }

  private record(segment: Segment, key: string | undefined): void {
    this.checks.delete(segment.name);
    this.checks.set(segment.name, { id: idOf(segment), key });
  }
}
