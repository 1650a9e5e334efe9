import { z } from "zod";
import { fromJson } from "@/lib/core/json";
import type { Catalog } from "@/lib/runtime/catalog/catalog";
import { type Edit, saveRow, versionFrom } from "@/lib/runtime/catalog/edits";
import type { Secrets } from "@/lib/runtime/catalog/secrets";
import type { Services } from "@/lib/runtime/services";
import type { Source, SourceFile } from "@/prisma/generated/sqlite/client";
import { type SourceDefinition, storedSourceSchema } from "./definition";
import { sourceNotFound } from "./errors";
import { maskSource, unmaskSource } from "./secrets";
import { waitingStates } from "./states";

export type { Source };

export const sourceLane = (name: string): string => `source:${name}`;

/** With `***` for each secret. */
export const definitionOf = (source: Source): SourceDefinition => fromJson(storedSourceSchema, source.definition);

export function openDefinition(secrets: Secrets, source: Source): SourceDefinition {
  return fromJson(storedSourceSchema, secrets.open(source.sealed));
}

/** Undefined until the file's imports are queued. A zip has one for each file in it. */
export const importIdsOf = (file: SourceFile): number[] | undefined => fromJson(z.array(z.int()), file.importIds);

export async function getSource(catalog: Catalog, name: string): Promise<Source> {
  const source = await catalog.source.findUnique({ where: { name } });
  if (!source) throw sourceNotFound(name);
  return source;
}

/** A definition as it was sent, with the stored secrets in the place of `***`. */
export async function withSecrets(
  services: Services<"catalog" | "secrets">,
  given: SourceDefinition,
): Promise<SourceDefinition> {
  const stored = await services.catalog.source.findUnique({ where: { name: given.name } });
  return unmaskSource(given, () => (stored ? openDefinition(services.secrets, stored) : undefined));
}

/** The sealed text is new at each save, also when only a secret has changed. */
export const versionOf = ({ id, sealed }: Source): string => versionFrom(id, sealed);

export async function saveSource(
  { catalog, secrets }: Services<"catalog" | "secrets">,
  unmasked: SourceDefinition,
  edit: Edit,
): Promise<SourceDefinition> {
  const [name, masked] = [unmasked.name, maskSource(unmasked)];
  const texts = { definition: JSON.stringify(masked), sealed: secrets.seal(JSON.stringify(unmasked)) };
  await saveRow(name, edit, {
    find: () => catalog.source.findUnique({ where: { name } }),
    versionOf,
    create: () => catalog.source.create({ data: { name, ...texts } }),
    async update(before) {
      const { id, sealed } = before;
      // A file that was taken whole is not yet followed, and the other way round.
      if (!definitionOf(before).follow !== !unmasked.follow)
        await catalog.sourceFile.deleteMany({ where: { sourceId: id } });
      // The change may fix what made polls fail, so the back-off ends.
      return catalog.source.updateMany({ where: { id, sealed }, data: { ...texts, backOffUntil: null } });
    },
  });
  return masked;
}

export function countWaitingFiles(catalog: Catalog, source: Source): Promise<number> {
  // A followed file that has been read may still be settling, but waits for nothing.
  const unread = definitionOf(source).follow && { importIds: null };
  return catalog.sourceFile.count({ where: { sourceId: source.id, state: { in: waitingStates }, ...unread } });
}

/** Whether the file that the source expects is overdue. */
export function isLate(source: Source): boolean {
  const { expectEveryMinutes = Infinity } = definitionOf(source);
  return !source.paused && Date.now() - source.expectingSince.getTime() > expectEveryMinutes * 60_000;
}
