import { randomUUID } from "node:crypto";
import type { Catalog } from "@/lib/runtime/catalog/catalog";
import { insertSourceFiles } from "@/lib/store";
import type { SourceFile } from "@/prisma/generated/sqlite/client";
import { bytesOf, type Connection, type Entry, type RawPath, sameStamp, toRaw } from "../connections/connection";
import type { SourceDefinition } from "../definition";
import { tooManyFiles } from "../errors";
import { takenStates } from "../states";
import { fileNameDecoder } from "./file-names";
import { assessInbox, type Assessment, dataFileMatcher } from "./inbox";

const MAX_FILES = 200_000;
/** Keeps a statement within either database's limit on parameters. */
const BATCH_ROWS = 500;

export interface InboxFile {
  row: SourceFile;
  raw: RawPath;
  markers: RawPath[];
}

type Named = Entry & { name: string };

export async function listInbox(connection: Connection, source: SourceDefinition): Promise<Named[]> {
  const [nameOf, isData] = [await fileNameDecoder(), dataFileMatcher(source)];
  const listing = await connection.list(toRaw(source.folders.inbox), (raw) => isData(nameOf(raw)));
  // A folder is read in parts, and a name can turn up in two of them.
  const entries = [...new Map(listing.map((entry) => [entry.raw, entry])).values()];
  if (entries.length > MAX_FILES) throw tooManyFiles(MAX_FILES);
  // A server that listed a name with a slash or ".." could make a move leave the source's folders.
  return entries
    .filter(({ raw }) => !/\/|^\.\.?$|\.\.\\/.test(raw))
    .map((entry) => ({ ...entry, name: nameOf(entry.raw) }));
}

const keyOf = ({ raw }: Entry): string => bytesOf(raw).toString("base64");

function rowOf(sourceId: number, assessment: Assessment<Named>, before: SourceFile | undefined): SourceFile {
  const { file, size, modifiedMs, sinceMs, replacement, readiness: state } = assessment;
  const unchanged = before && sameStamp(before, file) && (before.state === state || takenStates.includes(before.state));
  if (unchanged) return before;
  const facts = { raw: keyOf(file), name: file.name, size, modifiedMs, sinceMs, replacement, state };
  return { id: randomUUID(), sourceId, ...facts, importIds: null, problem: null };
}

function batches<T>(items: T[]): T[][] {
  const length = Math.ceil(items.length / BATCH_ROWS);
  return Array.from({ length }, (_, index) => items.slice(index * BATCH_ROWS, (index + 1) * BATCH_ROWS));
}

/** Lists the inbox and updates the catalog's record of it, writing only what changed. Oldest first. */
export async function scanInbox(
  catalog: Catalog,
  sourceId: number,
  source: SourceDefinition,
  connection: Connection,
): Promise<InboxFile[]> {
  const rows = await catalog.sourceFile.findMany({ where: { sourceId } });
  const known = new Map(rows.map((row) => [row.raw, { ...row, taken: row.importIds !== null }]));
  const startMs = Date.now();
  const listing = await listInbox(connection, source);
  const earlier = (file: Named): ReturnType<typeof known.get> => known.get(keyOf(file));
  const files = assessInbox(source, listing, earlier, { startMs, endMs: Date.now() }).map((assessment) => ({
    row: rowOf(sourceId, assessment, earlier(assessment.file)),
    raw: assessment.file.raw,
    markers: assessment.markers.map(({ raw }) => raw),
  }));

  const [stored, kept] = [new Set(rows.map(({ id }) => id)), new Set(files.map(({ row }) => row.id))];
  const listed = new Set(listing.map(keyOf));
  const gone = rows.filter(({ id, raw }) => !kept.has(id) && (listed.has(raw) || !connection.listingCutShort?.()));
  const added = files.map(({ row }) => row).filter(({ id }) => !stored.has(id));
  const writes = [
    ...batches(gone.map(({ id }) => id)).map((ids) => catalog.sourceFile.deleteMany({ where: { id: { in: ids } } })),
    ...batches(added).map((batch) => insertSourceFiles(catalog, batch)),
  ];
  if (writes.length > 0) await catalog.$transaction(writes, { timeout: 300_000 });
  return files;
}
