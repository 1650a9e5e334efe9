import { setFlagsFromString } from "node:v8";
import type { PrismaClient } from "@/prisma/generated/sqlite/client";

/** All three are on by default. */
const FLAGS = ["wasm-dynamic-tiering", "wasm-tier-up", "wasm-lazy-compilation"];

/**
 * Starts Prisma, whose query compiler is WebAssembly. V8 would spend a third of a second on optimising it, although
 * Prisma compiles each kind of query only once. So V8 is told to compile all of it at once, the quick way.
 */
export async function connectCatalog(catalog: Pick<PrismaClient, "$connect">): Promise<void> {
  for (const flag of FLAGS) setFlagsFromString(`--no-${flag}`);
  try {
    await catalog.$connect();
  } finally {
    // While any flag differs from its default, V8 refuses all saved bytecode, Node's own too.
    for (const flag of FLAGS) setFlagsFromString(`--${flag}`);
  }
}
