import { getOrCreate } from "@/lib/core/get-or-create";
import { MAX_FIELDS } from "@/lib/core/limits";
import type { ShortYear } from "@/lib/core/values/time-cursor";
import { type ColumnType, isNumeric } from "@/lib/core/values/types";
import { tooManyColumns } from "@/lib/formats/errors";
import { BARE_NUMBER } from "@/lib/formats/records";
import { openRecords } from "@/lib/formats/registry";
import type { Chunk, Format } from "@/lib/formats/types";
import { joinedTime } from "../encode/joined-time";
import type { PlanRequest } from "../types";
import { findTarget, isComputed, type Match, matchColumns, type Target } from "./match";
import { type Kind, Profile } from "./profile";
import { saysDateOrTime } from "./time-names";
import { TimeProfile } from "./time-profile";

/** The type that a column's cells are read as, whatever the file holds. Undefined if this import is to guess it. */
export function givenType({ existing, declared }: Target): ColumnType | undefined {
  if (existing?.type === "text" && existing.wasInteger) return "integer";
  if (existing && !existing.unfilled) return existing.type;
  return declared?.guessed ? undefined : declared?.type;
}

/** The time column. `from` is two headers if a date and a time of day are joined in it. */
export interface TimeChoice extends Pick<Target, "name" | "from"> {
  shortYear?: ShortYear;
}

export function matchFields(request: PlanRequest, { fields }: Format): Match {
  const { file, definition, maxColumns } = request;
  const named = definition.otherColumns === "ignore" ? 0 : fields.filter(Boolean).length - definition.columns.length;
  // Twice the limit leaves room for keys that turn out to be no column.
  if (fields.length > MAX_FIELDS || named > 2 * maxColumns) throw tooManyColumns(file.name, maxColumns);
  return matchColumns(fields, request);
}

/** Reads chunks, and keeps a profile of each column. */
export class FileProfile {
  match: Match;
  /** Readable records so far. */
  records = 0;
  /** Every record that there is, readable or not. */
  read = 0;
  bytes = 0;
  private readonly profiles = new Map<string, Profile>();

  /** The columns in `texts` are already known to be text. */
  constructor(
    private readonly request: PlanRequest,
    readonly format: Format,
    readonly time: TimeChoice | null,
    private readonly texts: ReadonlySet<string> = new Set(),
  ) {
    this.match = this.matchFields();
  }

  profileOf(target: Target): Profile {
    return getOrCreate(this.profiles, `${target.fields.join()}:${target.name}`, () => this.startProfile(target));
  }

  add(chunk: Chunk): void {
    const before = this.profiled;
    const { fields, read, readable } = this.scan(chunk, before);
    if (fields.length > this.format.fields.length) {
      const seen = new Set(before.map((target) => this.profileOf(target)));
      this.format.fields = fields;
      this.match = this.matchFields();
      const fresh = this.profiled.filter((target) => !seen.has(this.profileOf(target)));
      for (const target of fresh) this.profileOf(target).empties += this.records;
      this.scan(chunk, fresh);
    }
    this.records += readable;
    this.read += read;
    this.bytes += chunk.bytes.length;
  }

  private get profiled(): Target[] {
    return [...this.match.targets, ...this.match.unstored];
  }

  private matchFields(): Match {
    const match = matchFields(this.request, this.format);
    const target = this.time && findTarget(match.targets, this.time.name);
    const from = this.time?.from;
    const fields = Array.isArray(from) ? from.map((header) => match.headers.indexOf(header)) : [-1];
    if (target && !fields.includes(-1)) Object.assign(target, { from, fields });
    return match;
  }

  private startProfile(target: Target): Profile {
    // Its expression takes the cell as text.
    if (isComputed(target)) return new Profile([], new TimeProfile({}, false), false);
    const { format, year } = target.declared ?? {};
    const type = givenType(target);
    const isTime = type === "date" || type === "timestamp";
    const meantAsTime =
      format !== undefined ||
      target.fields.length === 2 ||
      (this.time !== null && findTarget(this.match.targets, this.time.name) === target);
    const { definition, layout } = this.request;
    const zone = definition.zone ?? layout?.clock.zone;
    const shortYear = this.time?.shortYear ?? layout?.remembered.shortYear;
    if (isTime || (type === undefined && meantAsTime))
      return new Profile(["time"], new TimeProfile({ format, year, shortYear }, format === undefined, zone), false);
    const kinds: Kind[] =
      type !== undefined
        ? isNumeric(type)
          ? ["number"]
          : []
        : this.texts.has(target.name)
          ? []
          : ["time", "number", "boolean"];
    // Under another name, 10.1.12 is as likely a version.
    const spelling = saysDateOrTime(target.label) ? { shortYear } : {};
    return new Profile(kinds, new TimeProfile(spelling, false, zone), type === undefined);
  }

  private scan(chunk: Chunk, targets: Target[]): { fields: string[]; read: number; readable: number } {
    const records = openRecords(this.format, chunk);
    const columns = targets
      .filter(({ fields }) => fields.length > 0)
      .map((target) => ({ fields: target.fields, profile: this.profileOf(target) }));
    const open = columns.filter(({ profile }) => !profile.done);
    let [read, readable] = [0, 0];
    while (records.next() && records.fields.length <= MAX_FIELDS) {
      read++;
      if (records.problem !== null) continue;
      readable++;
      for (const { fields, profile } of open) {
        if (profile.done) continue;
        const field = fields[0]!;
        if (fields.length === 2) {
          const joined = joinedTime(records, field, fields[1]!);
          profile.add(joined, 0, joined.length, records.row, false);
        } else {
          profile.add(
            records.bufferOf(field),
            records.starts[field]!,
            records.ends[field]!,
            records.row,
            (records.flags[field]! & BARE_NUMBER) !== 0,
          );
        }
      }
    }
    return { fields: records.fields, read, readable };
  }
}
