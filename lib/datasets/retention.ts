import { clearUnpublished } from "@/lib/store/attempts";
import type { DatasetState } from "@/lib/store/dataset-state";
import { expireMonths } from "@/lib/store/expire";
import type { Writer } from "@/lib/store/writer";
import { firstKeptMonth } from "./kept-months";

export function expiredMonths({ layout, shards }: DatasetState, retainMonths: number | null): string[] {
  if (retainMonths === null || !layout?.time) return [];
  const firstKept = firstKeptMonth(retainMonths, layout.clock.zone);
  return shards.months.filter((month) => month < firstKept);
}

export async function applyRetention(writer: Writer, retainMonths: number | null): Promise<void> {
  const isDue = (): boolean => expiredMonths(writer.state, retainMonths).length > 0;
  if (isDue() || writer.state.shards.expiring) await clearUnpublished(writer);
  if (isDue()) await expireMonths(writer, firstKeptMonth(retainMonths!, writer.state.layout!.clock.zone));
}
