import picomatch from "picomatch";
import { groupBy } from "@/lib/core/group-by";
import { type FileStamp, sameStamp } from "../connections/connection";
import type { SourceDefinition } from "../definition";
import type { FileState } from "../states";

type Readiness = Exclude<FileState, "taken" | "imported" | "failed">;

interface Listed extends FileStamp {
  name: string;
  changedMs?: number;
}

/** What earlier polls know of a file. */
interface Observation extends FileStamp {
  /** Since when its size and time have been unchanged. */
  sinceMs: number;
  /** It took the place of a file that was already imported, whose marker may still be there. */
  replacement: boolean;
}

export interface Assessment<File> extends Observation {
  file: File;
  readiness: Readiness;
  markers: File[];
}

/** A long listing may have seen a file at either end of this span, so the safer end counts. */
interface ListingTime {
  startMs: number;
  endMs: number;
}

type Rules = Pick<SourceDefinition, "pattern" | "marker" | "settleSeconds">;

/** The names under which upload programs write a file until it is complete, and office programs' lock files. */
const TEMPORARY = /^(\.|~\$)|\.(filepart|part|partial|crdownload|tmp)$/i;

function isMarker({ marker }: Rules, name: string): boolean {
  return marker !== undefined && name.toLowerCase().endsWith(marker.toLowerCase());
}

/** Returns a test for the names of the files that the source imports. */
export function dataFileMatcher(rules: Rules): (name: string) => boolean {
  const matches = picomatch(rules.pattern ?? "*", { nocase: true, dot: true });
  const asksForTemporary = TEMPORARY.test(rules.pattern ?? "");
  return (name) => !isMarker(rules, name) && (asksForTemporary || !TEMPORARY.test(name)) && matches(name);
}

/** `a.CTL` and `a.csv.CTL` for `a.csv`. */
function markerNames(name: string, marker: string): string[] {
  return [...new Set([name.replace(/(?<=.)\.[^.]*$/, "") + marker, name + marker])];
}

const byName = new Intl.Collator("en", { numeric: true });

/** Says of each listed file whether it is ready, oldest first. A marker is listed only if its file is missing. */
export function assessInbox<File extends Listed>(
  rules: Rules,
  listing: File[],
  earlier: (file: File) => (Observation & { taken: boolean }) | undefined,
  { startMs, endMs }: ListingTime,
): Array<Assessment<File>> {
  const isData = dataFileMatcher(rules);
  const markerFiles = listing.filter(({ name }) => isMarker(rules, name));
  const markersByName = groupBy(markerFiles, ({ name }) => name.toLowerCase());

  const markersOf = ({ name }: File): File[] =>
    rules.marker && !isMarker(rules, name)
      ? markerNames(name, rules.marker).flatMap((marker) => markersByName.get(marker.toLowerCase()) ?? [])
      : [];
  const claimed = new Set(listing.flatMap(markersOf));

  function assess(file: File): Assessment<File> {
    const { name, size, modifiedMs } = file;
    const before = earlier(file);
    const unchanged = before !== undefined && sameStamp(before, file);
    const sinceMs = unchanged ? before.sinceMs : Math.min(file.changedMs ?? endMs, endMs);
    const replacement = before !== undefined && (before.replacement || (!unchanged && before.taken));
    const markers = markersOf(file);
    const settled = (rules.marker && !replacement) || Math.max(startMs - sinceMs, 0) >= rules.settleSeconds * 1000;

    let readiness: Readiness = settled ? "ready" : "settling";
    if (rules.marker && markers.length === 0) readiness = "noMarker";
    if (name.includes("\uFFFD")) readiness = "badName";
    if (!isData(name)) readiness = isMarker(rules, name) ? "loneMarker" : "unmatched";
    return { file, size, modifiedMs, sinceMs, replacement, readiness, markers };
  }

  return listing
    .filter((file) => !claimed.has(file))
    .sort((a, b) => a.modifiedMs - b.modifiedMs || byName.compare(a.name, b.name))
    .map(assess);
}
