import { findLoad, findLoads, type Load, type Writer } from "@/lib/store";
import { notPublished } from "./errors";

/** All of a writer that reading needs, so that a preview can stand in for one without the lock. */
export type LoadReader = Pick<Writer, "state" | "read">;

export function loadOf(writer: LoadReader, importId: number): Promise<Load | undefined> {
  return writer.read((session) => findLoad(session, writer.state.id, importId));
}

export function loadsOf(writer: LoadReader, filter: Parameters<typeof findLoads>[2]): Promise<Load[]> {
  return writer.read((session) => findLoads(session, writer.state.id, filter));
}

export async function publishedLoad(writer: Writer, importId: number): Promise<Load> {
  const load = await loadOf(writer, importId);
  if (load?.state !== "published") throw notPublished(importId, writer.state.name);
  return load;
}
