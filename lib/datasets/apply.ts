import { checkAfterImport } from "@/lib/after-import/check";
import { checkLookups } from "@/lib/lookups/order";
import { sealLookups } from "@/lib/lookups/secrets";
import type { Services } from "@/lib/services";
import { bindingLayout, createDataset, type Dataset, findDataset, saveDefinition } from "./datasets";
import type { Definition } from "./definition";
import { columnChangeRefused } from "./errors";
import { assertSameSettings, fixedSettingsOf } from "./fixed-settings";

export async function applyDefinition(services: Services, given: Definition): Promise<Dataset> {
  checkLookups(given);
  checkAfterImport(services, given.afterImport);
  const known = await findDataset(services, given.name);
  const definition = {
    ...given,
    lookups: sealLookups(given.lookups, known?.definition.lookups ?? [], services.secrets.seal),
  };
  const dataset = known ?? (await createDataset(services, definition));
  const layout = await bindingLayout(services, dataset);
  if (layout) {
    const key = definition.key.length ? definition.key : undefined;
    assertSameSettings(dataset.name, fixedSettingsOf(layout), { ...definition, key }, layout);
    Object.assign(definition, fixedSettingsOf(layout));
    for (const { name, type, guessed } of definition.columns) {
      const stored = layout.columns.find((column) => column.name === name);
      if (stored && type && !guessed && type !== stored.type) throw columnChangeRefused(name);
    }
  }
  await saveDefinition(services, dataset, definition);
  return { ...dataset, definition };
}
