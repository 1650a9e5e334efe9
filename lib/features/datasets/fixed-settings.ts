import type { Definition } from "@/lib/core/dataset/definition";
import type { Layout } from "@/lib/core/dataset/layout";
import { settingFixed } from "./errors";

/** The settings that decide how rows are stored, so that no import can change them once there are any. */
export type FixedSettings = Partial<Pick<Definition, "time" | "key" | "zone">>;

export function fixedSettingsOf({ time, key, clock }: Layout): Required<FixedSettings> {
  return { time, key, zone: clock.zone };
}

/** Refuses a change to a fixed setting. Letter case and order do not count, and a label stands for its column. */
export function assertSameSettings(
  dataset: string,
  stored: FixedSettings,
  given: FixedSettings,
  layout: Layout | null,
): void {
  const columns = layout?.columns ?? [];
  const folded = (name: string): string => {
    const column = columns.find((each) => each.name === name) ?? columns.find(({ label }) => label === name);
    return (column?.name ?? name).trim().toLowerCase();
  };
  for (const setting of ["time", "key", "zone"] as const) {
    if (stored[setting] === undefined || given[setting] === undefined) continue;
    const [before, after] = [stored, given].map((settings) => [settings[setting] ?? []].flat()) as [string[], string[]];
    if (before.map(folded).sort().join("\0") === after.map(folded).sort().join("\0")) continue;
    throw settingFixed(dataset, setting, before.join(","), after.join(","));
  }
}
