import { randomUUID } from "node:crypto";
import { Readable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import { findingSchema } from "@/lib/core/finding";
import { roles } from "@/lib/core/roles";
import { tokenDigest } from "@/lib/runtime/owner";
import type { Services } from "@/lib/runtime/services";
import { defineUseCase, responseOf } from "@/lib/runtime/use-case";
import { readMeta } from "@/lib/store";
import { notReady } from "./errors";

const PROBE_TIMEOUT_MS = 3000;

async function unresponsiveParts({
  store,
  catalog,
  coordination,
}: Services<"catalog" | "coordination" | "store">): Promise<string[]> {
  const probes = {
    store: store.read(undefined, (session) => readMeta(session, "format")),
    catalog: catalog.worker.count(),
    locks: coordination.tryLock(`ready:${randomUUID()}`).then((lease) => lease?.release()),
  };
  const unresponsive = new Set(Object.keys(probes));
  const answers = Object.entries(probes).map(([part, answer]) => answer.then(() => unresponsive.delete(part)));
  await Promise.race([Promise.allSettled(answers), sleep(PROBE_TIMEOUT_MS, null, { ref: false })]);
  return [...unresponsive];
}

export const operationRoutes = {
  "GET /health": defineUseCase({
    summary: "Tell that the process is alive",
    role: "anyone",
    input: z.object({}),
    output: z.object({ status: z.literal("ok"), instance: z.string() }).meta({ id: "Health" }),
    run: async (_, { services }) => ({ status: "ok" as const, instance: tokenDigest(services.ownerToken) }),
  }),
  "GET /ready": defineUseCase({
    summary: "Tell that the database and Redis answer; 503 if they do not",
    role: "anyone",
    input: z.object({}),
    output: z.object({ status: z.literal("ready") }).meta({ id: "Readiness" }),
    async run(_, { services }) {
      const unresponsive = await unresponsiveParts(services);
      if (unresponsive.length > 0) throw notReady(unresponsive);
      return { status: "ready" as const };
    },
  }),
  "GET /me": defineUseCase({
    summary: "Tell whose session or token the request carries",
    role: "viewer",
    input: z.object({}),
    output: z.object({ id: z.string(), name: z.string(), role: z.enum(roles) }).meta({ id: "Caller" }),
    run: async (_, { caller: { id, name, role } }) => ({ id, name, role }),
  }),
  "GET /metrics": defineUseCase({
    summary: "Give figures in Prometheus's text format",
    role: "viewer",
    input: z.object({}),
    output: responseOf("text/plain"),
    run: async (_, { services }) => (await import("./metrics")).metricsReply(services),
  }),
  "POST /doctor": defineUseCase({
    summary: "Check the database, its grants, Redis and the disk, and say what to change",
    role: "admin",
    input: z.object({}),
    output: z.object({ findings: z.array(findingSchema) }),
    run: async (_, { services }) => ({
      findings: await (await import("./doctor/examine")).examine(services.settings),
    }),
  }),
  "POST /backup": defineUseCase({
    summary: "Download all data of the embedded set-up, secrets included, as a tar file",
    role: "admin",
    input: z.object({}),
    output: responseOf("application/x-tar"),
    audit: () => ({ action: "backup.download", subject: "everything" }),
    async run(_, { services, signal }) {
      const bytes = await (await import("./backup")).packBackup(services, signal);
      const headers = { "content-type": "application/x-tar", "cache-control": "no-store" };
      return new Response(Readable.toWeb(bytes) as ReadableStream, { headers });
    },
  }),
};
