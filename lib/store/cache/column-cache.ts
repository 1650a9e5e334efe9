import { getOrCreate } from "@/lib/core/get-or-create";
import { SingleFlight } from "@/lib/core/single-flight";
import type { StoreFolders } from "../dialects/engine";
import { isOwnShards, type Snapshot } from "../query/own-shards";
import type { RowSource, Scan, Segment } from "../query/row-source";
import { readSnapshot } from "../query/snapshot";
import type { Store } from "../store";
import { AttachedCopies, segmentsOf } from "./attached-copies";
import type { Workplace } from "./copy-rows";
import { hasFreeDisk, usedBytes } from "./disk-space";
import { History } from "./history";
import { oddLettersOf } from "./letter-case";
import { OwnMonth } from "./own-month";
import { type Piece, PieceFolder } from "./piece-folder";
import { foldsCase, matchesAlike } from "./same-answers";
import { copiedSource, type Part } from "./source";

/** A question waits while so few rows are copied, rather than scan their months in MySQL. */
const MAX_AWAITED_ROWS = 30_000;

const WANTED_MS = 300_000;

export interface CacheOptions {
  /** Millrace's own store. */
  store: Store;
  folders: StoreFolders;
  /** 0 turns the cache off. */
  maxBytes: number;
  onError(error: unknown, dataset: string): void;
}

/** What this process knows of one dataset's pieces. */
export interface CachedDataset {
  folder: PieceFolder;
  history: History;
  attached: AttachedCopies;
  /** When it was last asked a question that the cache might answer. */
  askedAtMs: number;
}

export interface Question {
  scans: Scan[];
  /** Where the one scan is only this segment of its month. */
  segment?: Segment;
  /** It groups texts without regard to letter case. */
  foldsCase?: boolean;
}

export const isInDuckdb = ({ store }: Pick<RowSource, "store">): boolean => store.dialect.readsParquet === true;

/** Columnar copies of MySQL's rows, in the data folder, for DuckDB to count and group. MySQL stays the truth. */
export class ColumnCache {
  /** MySQL scans a dataset with fewer rows quickly enough. */
  minRows = 50_000;
  /** How many reads it has served in this process. */
  hits = 0;
  private readonly wanted = new Map<string, { source: RowSource; askedAtMs: number }>();
  private readonly datasets = new Map<string, CachedDataset>();
  private readonly flights = new SingleFlight();
  private reader: Promise<Store> | undefined;

  constructor(readonly options: CacheOptions) {}

  serves(source: RowSource): boolean {
    return this.options.maxBytes > 0 && !isInDuckdb(source) && source.total >= this.minRows;
  }

  /** The attached tables about which somebody has lately asked what the cache might answer, as they are counted now. */
  wantedTables(signal: AbortSignal): Promise<RowSource[]> {
    for (const [name, { askedAtMs }] of this.wanted) if (Date.now() - askedAtMs > WANTED_MS) this.wanted.delete(name);
    return Promise.all([...this.wanted.values()].map(({ source }) => source.live!.latest(signal)));
  }

  of(name: string): CachedDataset {
    return getOrCreate(this.datasets, name, () => {
      const folder = new PieceFolder(this.options.folders, name);
      return { folder, history: new History(), attached: new AttachedCopies(folder), askedAtMs: 0 };
    });
  }

  /** The DuckDB that reads copies: the built-in store itself, or else one that is opened on first use. */
  async duckdb(): Promise<Store> {
    const { store, folders } = this.options;
    if (isInDuckdb({ store })) return store;
    return (this.reader ??= import("./engine").then(({ openReader }) => openReader(folders)));
  }

  async workplace(signal: AbortSignal): Promise<Workplace> {
    return { duckdb: await this.duckdb(), tempFolder: this.options.folders.temp, signal };
  }

  async ownMonths(snapshot: Snapshot, months = snapshot.shards.map(({ month }) => month)): Promise<OwnMonth[]> {
    const { folder, history } = this.of(snapshot.name);
    const stepsOf = await history.read(snapshot);
    const pieces = folder.list();
    return months.map((month) => new OwnMonth(snapshot, month, stepsOf(month), folder, pieces));
  }

  /** Those of some months that have current and intact pieces, once any few rows that they lack have been added. */
  async currentMonths(
    snapshot: Snapshot,
    names: string[],
    signal: AbortSignal,
  ): Promise<Map<string, Array<Piece & Part>>> {
    const { folder } = this.of(snapshot.name);
    let months = await this.ownMonths(snapshot, names);
    const behind = months.filter((month) => !month.isComplete && !month.isBeingRewritten);
    const missingRows = behind.reduce((sum, month) => sum + month.missingRows, 0);
    if (behind.length > 0 && folder.list().length > 0 && this.mayCopyNow(missingRows, snapshot)) {
      const fetch = (month: OwnMonth): Promise<void> =>
        this.flights.run(JSON.stringify([snapshot.scope, snapshot.version, month.month]), signal, async (shared) =>
          month.fetch(await this.workplace(shared)),
        );
      for (const month of behind) await fetch(month);
      months = await this.ownMonths(snapshot, names);
    }
    const current = new Map<string, Array<Piece & Part>>();
    for (const { isComplete, month, parts } of months)
      if (isComplete && (await folder.areIntact(parts))) current.set(month, parts);
    return current;
  }

  /** Copies a small import's rows ahead of the next question, if somebody has lately been asking. */
  async catchUp(name: string, signal: AbortSignal): Promise<void> {
    if (Date.now() - this.of(name).askedAtMs > WANTED_MS) return;
    const snapshot = await readSnapshot(this.options.store, name, { signal });
    if (!snapshot || !this.serves(snapshot)) return;
    await this.currentMonths(
      snapshot,
      snapshot.shards.map(({ month }) => month),
      signal,
    );
  }

  /** The piece of each of some segments of attached tables, where it is confirmed and intact. */
  async confirmedPieces(source: RowSource, segments: Segment[]): Promise<Array<Piece | undefined>> {
    this.wanted.set(source.name, { source, askedAtMs: Date.now() });
    const { folder, attached } = this.of(source.name);
    const listed = folder.list();
    const pieces = segments.map((segment) => attached.pieceOf(segment, listed));
    return Promise.all(pieces.map(async (piece) => (piece && (await folder.areIntact([piece])) ? piece : undefined)));
  }

  /** A source that gives the same answer to a question as `source` does, from the cache. Undefined if there is none now. */
  async sourceFor(source: RowSource, question: Question, signal: AbortSignal): Promise<RowSource | undefined> {
    if (!this.serves(source) || question.scans.length === 0) return undefined;
    this.of(source.name).askedAtMs = Date.now();
    const months = await this.piecesFor(source, question, signal);
    if (!question.scans.every(({ month }) => months.has(month))) return undefined;
    const duckdb = await this.duckdb();
    if (question.foldsCase || question.scans.some(({ filter }) => foldsCase(filter))) {
      if ([...months.values()].flat().some(({ hasOddCase }) => hasOddCase)) return undefined;
      const oddLetters = await oddLettersOf(source.store, duckdb);
      if (!question.scans.every(({ filter }) => matchesAlike(filter, oddLetters))) return undefined;
    }
    return copiedSource(duckdb, source, months);
  }

  async close(): Promise<void> {
    await (await this.reader)?.engine.close();
  }

  private async piecesFor(source: RowSource, { scans, segment }: Question, signal: AbortSignal) {
    const names = scans.map(({ month }) => month);
    if (isOwnShards(source)) return this.currentMonths(source, names, signal);
    const segments = segment ? [segment] : names.flatMap((month) => segmentsOf(source, month));
    const pieces = await this.confirmedPieces(source, segments);
    const lacking = segments.filter((_, index) => !pieces[index]);
    // A table's tail changes with every insert, so a question about whole months would otherwise never be served.
    const lackingRows = lacking.reduce((sum, { tailRows = Infinity }) => sum + tailRows, 0);
    const months = new Map<string, Array<Piece & Part>>();
    if (lacking.length === segments.length) return months;
    if (lacking.length > 0 && !this.mayCopyNow(lackingRows, source)) return months;
    for (const [index, each] of segments.entries()) {
      const piece = pieces[index] ?? (await this.copyTail(each, signal));
      getOrCreate(months, piece.month, () => []).push(piece);
    }
    return months;
  }

  /** Whether a question may wait while so many rows are copied. If not, MySQL answers it. */
  private mayCopyNow(rows: number, source: RowSource): boolean {
    const { folders, maxBytes } = this.options;
    return rows <= MAX_AWAITED_ROWS && hasFreeDisk(folders, rows, source) && usedBytes(folders) < maxBytes;
  }

  private copyTail(segment: Segment, signal: AbortSignal): Promise<Piece> {
    const { name, scope } = segment.scan.snapshot;
    return this.flights.run(JSON.stringify([scope, segment.name, segment.version]), signal, async (shared) =>
      this.of(name).attached.copy(await this.workplace(shared), segment),
    );
  }
}
