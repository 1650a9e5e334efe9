import type { Shape, UniqueKey } from "@/lib/convert/table/schema";
import type { TablePart } from "@/lib/convert/table/types";
import type { Refusal } from "@/lib/convert/types";
import type { Definition } from "@/lib/core/dataset/definition";
import { withDetail } from "@/lib/formats/reasons";
import type { Warning } from "../../dialects/mysql/connection";
import type { WriteConnection } from "./connection";
import { pickLines } from "./lines";
import { writeNarrowing } from "./narrow";
import { findStoredAmongRising } from "./rising-keys";
import { loadLines, type Staging } from "./staging";

const DUPLICATE_KEY = 1062;

/** What became of the rows of a part. Those that are not counted here were inserted. */
export interface PartResult {
  updated: number;
  duplicates: number;
  /** By place in the part. */
  refused: Map<number, Refusal>;
}

export interface PartContext {
  connection: WriteConnection;
  shape: Shape;
  staging: Staging;
  policy: Definition["onDuplicate"];
  /** The table whose rows the part's are compared with. Absent in a trial, for a table that does not exist yet. */
  stored: string | undefined;
  /** Nothing is written, so only what the joins show is found. */
  isTrial: boolean;
}

let lastPlaces: number[] = [];

/** The server waits while the list is made. Most parts are equally long, so they share one, which must not be changed. */
function allPlaces(count: number): number[] {
  if (lastPlaces.length !== count) {
    lastPlaces = [];
    for (let place = 0; place < count; place++) lastPlaces.push(place);
  }
  return lastPlaces;
}

function duplicateOf({ columns }: Pick<UniqueKey, "columns">): Refusal {
  return {
    cause: "duplicate",
    reason: withDetail("duplicate of a unique key", columns.join(", ")),
    column: columns[0]!,
  };
}

/** Rejects are grouped by their reason, so the value and the row's number are left out of it. */
function refusalOf({ code, message }: Warning, { columns }: Shape): Refusal {
  if (code === DUPLICATE_KEY) {
    const key = /for key '(.*)'$/.exec(message)?.[1] ?? "";
    return { cause: "duplicate", reason: withDetail("duplicate of a unique key", key), column: null };
  }
  const named = /for column (?:`[^`]*`\.)*['`]([^'`]*)/.exec(message)?.[1];
  const words = message.replace(/ at row \d+$/, "").replace(/value: '.*' for column/s, "value for column");
  const column = columns.find(({ name }) => name === named)?.name ?? null;
  return { cause: "unreadable", reason: withDetail("refused by the table", words), column };
}

/**
 * Writes one chunk's rows into one table, with the result of taking them one by one in file order. It works in rounds:
 * each writes rows whose unique keys all differ, and leaves those that depend on how that goes for the next.
 */
export class PartWriter {
  private readonly result: PartResult = { updated: 0, duplicates: 0, refused: new Map() };
  private readonly replaces: boolean;

  constructor(
    private readonly context: PartContext,
    private readonly part: TablePart,
  ) {
    this.replaces = context.policy === "replace" && context.shape.key !== undefined;
  }

  async write(): Promise<PartResult> {
    await this.writeRest(await this.writeRound(allPlaces(this.part.rows.length), true));
    return this.result;
  }

  /** If many rows keep waiting for each other, halving them bounds the work. */
  private async writeRest(places: number[]): Promise<void> {
    if (places.length === 0) return;
    const waiting = await this.writeRound(places, false);
    const middle = Math.ceil(waiting.length / 2);
    await this.writeRest(waiting.slice(0, middle));
    await this.writeRest(waiting.slice(middle));
  }

  /** Returns the rows that are left for another round. */
  private async writeRound(places: number[], isFirst: boolean): Promise<number[]> {
    const { result, part, replaces } = this;
    const { shape, staging, stored, isTrial } = this.context;
    const { key, otherKeys, foreignKeys, unfilled } = shape;
    /** The rows that this round does not write. */
    const left = new Set<number>();
    const waiting: number[] = [];
    const refuse = (place: number, why: Refusal): void => void (left.add(place), result.refused.set(place, why));
    const defer = (place: number): void => void (left.add(place), waiting.push(place));
    const open = (some: number[]): number[] => (left.size === 0 ? some : some.filter((place) => !left.has(place)));

    const amongRising = isFirst ? await this.findStoredUnstaged() : undefined;
    // Replacing notes the keys that it has written, from the staged ones.
    if (staging.isNeeded && (!amongRising || replaces)) await staging.stageKeys(part, places);
    const existing = amongRising ?? (key && stored ? await staging.findStored(stored, key) : []);
    for (const place of replaces ? [] : existing) {
      left.add(place);
      this.countDuplicate(place);
    }
    const isStored = new Set(replaces ? existing : []);
    if (unfilled !== undefined) {
      const reason = withDetail("a new row needs a column that the file lacks", unfilled);
      for (const place of open(places))
        if (!isStored.has(place)) refuse(place, { cause: "unreadable", reason, column: null });
    }
    for (const foreignKey of foreignKeys) {
      const reason = withDetail("not found in the parent table", foreignKey.parent.table);
      for (const place of open(await staging.findOrphans(foreignKey)))
        refuse(place, { cause: "unreadable", reason, column: foreignKey.columns[0]! });
    }
    for (const other of stored ? otherKeys : []) {
      for (const place of open(await staging.findStored(stored!, other, replaces ? key : undefined))) {
        // An update in this round may yet free the value.
        if (isFirst && isStored.size > 0) defer(place);
        else refuse(place, duplicateOf(other));
      }
    }
    // Of the rows that share the key, one is written. The others are its duplicates if the server takes it.
    const losers = new Map<number, number[]>();
    for (const group of key && !amongRising ? await staging.findRepeated(key) : []) {
      const rest = open(group);
      const winner = replaces ? rest.pop() : rest.shift();
      if (winner !== undefined) losers.set(winner, rest);
      for (const place of rest) left.add(place);
    }
    for (const other of otherKeys) {
      for (const group of await staging.findRepeated(other))
        for (const place of open(group).slice(1)) {
          if (isTrial) refuse(place, duplicateOf(other));
          else defer(place);
        }
    }

    const writable = open(places);
    const updates = replaces ? writable.filter((place) => isStored.has(place)) : [];
    const inserts = updates.length === 0 ? writable : writable.filter((place) => !isStored.has(place));
    for (const [place, warning] of isTrial ? [] : await this.send(updates, inserts)) {
      // The application may have inserted or deleted a row with this key since the join.
      if (isFirst && key && [0, DUPLICATE_KEY].includes(warning.code)) defer(place);
      else refuse(place, refusalOf(warning, shape));
    }
    result.updated += open(updates).length;
    for (const [winner, rest] of losers)
      for (const place of rest) {
        if (left.has(winner)) waiting.push(place);
        else this.countDuplicate(place);
      }
    if (replaces && !isTrial) await staging.noteWritten(part.period, [...left]);
    return waiting.sort((a, b) => a - b);
  }

  /** Rising keys cannot repeat each other, and can mostly be compared without a join. */
  private async findStoredUnstaged(): Promise<number[] | undefined> {
    const { connection, shape, stored } = this.context;
    const { risingKeys } = this.part;
    if (!risingKeys || !stored) return undefined;
    return findStoredAmongRising(connection.session, stored, shape.key!, risingKeys);
  }

  private countDuplicate(place: number): void {
    const { policy, shape } = this.context;
    if (policy === "reject") this.result.refused.set(place, duplicateOf(shape.key!));
    else this.result.duplicates++;
  }

  private async send(updates: number[], inserts: number[]): Promise<Array<[place: number, Warning]>> {
    const { part } = this;
    const { connection, shape, staging } = this.context;
    return [
      ...(await writeNarrowing(connection.mysql, updates, (some) => staging.update(part, some), staging.rowsPerUpdate)),
      ...(await writeNarrowing(connection.mysql, inserts, (some) =>
        loadLines(connection, part.table, shape.columns, pickLines(part.lines, some)),
      )),
    ];
  }
}
