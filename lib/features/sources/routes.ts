import { z } from "zod";
import { pagingFields } from "@/lib/core/fields";
import { sourcesInto } from "@/lib/features/datasets/dependants";
import { confirmDataset } from "@/lib/features/datasets/provisional";
import { prepareDataset } from "@/lib/features/imports/prepare-dataset";
import { assertEditable, editSchema } from "@/lib/runtime/catalog/edits";
import { jobStates, unfinishedStates } from "@/lib/runtime/jobs/job";
import { pageOfJobs } from "@/lib/runtime/jobs/job-page";
import { defineUseCase } from "@/lib/runtime/use-case";
import { checkSource } from "./check";
import { connect } from "./connections/connect";
import { sourceSchema, storedSourceSchema } from "./definition";
import { describeFiles, describePoll, describeSource } from "./describe";
import { pollJob } from "./jobs";
import { requestPoll } from "./request-poll";
import { definitionOf, getSource, saveSource, sourceLane, versionOf, withSecrets } from "./sources";
import { inboxFileViewSchema, pollViewSchema, sourceViewSchema } from "./views";

const byName = z.object({ source: z.string() });
const paged = byName.extend(pagingFields);
const withDefinition = z.object({ definition: sourceSchema });

export const sourceRoutes = {
  "GET /sources": defineUseCase({
    summary: "List the sources, with how each is doing",
    role: "operator",
    input: z.object({}),
    output: z.object({ sources: z.array(sourceViewSchema) }),
    async run(_, { services: { catalog } }) {
      const sources = await catalog.source.findMany({ orderBy: { name: "asc" } });
      return { sources: await Promise.all(sources.map((source) => describeSource(catalog, source))) };
    },
  }),
  "GET /sources/:source": defineUseCase({
    summary: "Show a source, with *** for its secrets",
    role: "operator",
    input: byName,
    output: sourceViewSchema,
    run: async ({ source }, { services: { catalog } }) => describeSource(catalog, await getSource(catalog, source)),
  }),
  "POST /sources": defineUseCase({
    summary: "Create a source, or change its definition",
    role: "admin",
    input: withDefinition.extend(editSchema.shape),
    output: storedSourceSchema,
    audit: (_, masked) => ({ action: "source.apply", subject: masked.name, details: masked }),
    async run({ definition, ...edit }, { services }) {
      // Saving checks this again, but by then the dataset has been created.
      const stored = await services.catalog.source.findUnique({ where: { name: definition.name } });
      assertEditable(definition.name, stored ? versionOf(stored) : undefined, edit);
      const unmasked = await withSecrets(services, definition);
      await checkSource(unmasked, services.folder.root);
      // Saving another setting must not bring back a dataset that was dropped.
      if (!(await sourcesInto(services.catalog, unmasked.dataset)).includes(unmasked.name)) {
        await prepareDataset(services, unmasked.dataset, {});
        await confirmDataset(services.catalog, unmasked.dataset);
      }
      return saveSource(services, unmasked, edit);
    },
  }),
  "POST /sources/test": defineUseCase({
    summary: "Connect as a source's definition says and list its inbox, changing nothing",
    role: "admin",
    input: withDefinition,
    output: z.object({ files: z.int(), matching: z.int(), examples: z.array(z.string()) }),
    async run({ definition }, { services }) {
      const [{ listInbox }, { dataFileMatcher }] = await Promise.all([
        import("./polling/scan"),
        import("./polling/inbox"),
      ]);
      const connection = await connect(await withSecrets(services, definition), services.folder.root);
      const names = (await listInbox(connection, definition).finally(() => connection.close())).map(({ name }) => name);
      const matching = names.filter(dataFileMatcher(definition));
      return { files: names.length, matching: matching.length, examples: matching.slice(0, 3) };
    },
  }),
  "DELETE /sources/:source": defineUseCase({
    summary: "Delete a source. Its imports and its files stay",
    role: "admin",
    input: byName,
    output: z.object({ deleted: z.string() }),
    audit: ({ source }) => ({ action: "source.delete", subject: source }),
    async run({ source }, { services: { catalog } }) {
      const { id } = await getSource(catalog, source);
      await catalog.$transaction([
        // A poll that is running stops when it finds its job gone.
        catalog.job.deleteMany({ where: { kind: pollJob.kind, lane: sourceLane(source) } }),
        catalog.sourceFile.deleteMany({ where: { sourceId: id } }),
        catalog.source.delete({ where: { id } }),
      ]);
      return { deleted: source };
    },
  }),
  "PUT /sources/:source/paused": defineUseCase({
    summary: "Pause a source's schedule and stop its poll, or resume it",
    role: "operator",
    input: byName.extend({ paused: z.boolean() }),
    output: sourceViewSchema,
    audit: ({ source, paused }) => ({ action: paused ? "source.pause" : "source.resume", subject: source }),
    async run({ source, paused }, { services: { catalog } }) {
      const before = await getSource(catalog, source);
      const resumed = before.paused && { expectingSince: new Date(), lateNoted: false, backOffUntil: null };
      const after = await catalog.source.update({ where: { id: before.id }, data: { paused, ...resumed } });
      const polls = { lane: sourceLane(source), state: { in: unfinishedStates } };
      if (paused) await catalog.job.updateMany({ where: polls, data: { cancelling: true } });
      return describeSource(catalog, after);
    },
  }),
  "POST /sources/:source/polls": defineUseCase({
    summary: "Poll a source now, as a job. While another poll is unfinished, this one is skipped",
    role: "operator",
    input: byName,
    output: z.object({ poll: pollJob.viewSchema, unfinished: pollJob.viewSchema.nullable() }),
    audit: ({ source }) => ({ action: "source.poll", subject: source }),
    async run({ source }, { services, caller }) {
      const { name } = await getSource(services.catalog, source);
      const { poll, unfinished } = await requestPoll(services, name, caller.name);
      return { poll: pollJob.view(poll), unfinished: unfinished && pollJob.view(unfinished) };
    },
  }),
  "GET /sources/:source/polls": defineUseCase({
    summary: "List a source's polls, newest first",
    role: "operator",
    input: paged.extend({ state: z.enum(jobStates).optional() }),
    output: z.object({ total: z.int(), size: z.int(), polls: z.array(pollViewSchema) }),
    async run({ source, state, page, size }, { services: { catalog } }) {
      const where = { kind: pollJob.kind, state, lane: sourceLane((await getSource(catalog, source)).name) };
      const { total, jobs } = await pageOfJobs(catalog, where, { page, size });
      return { total, size, polls: jobs.map(describePoll) };
    },
  }),
  "GET /sources/:source/inbox": defineUseCase({
    summary: "List the files that the last poll left in the inbox, each with why",
    role: "operator",
    input: paged,
    output: z.object({ total: z.int(), size: z.int(), files: z.array(inboxFileViewSchema) }),
    async run({ source: name, page, size }, { services: { catalog } }) {
      const source = await getSource(catalog, name);
      const where = { sourceId: source.id };
      // A read-only inbox is mostly files that were dealt with long ago.
      const { readOnly, follow } = definitionOf(source);
      const rows = await catalog.sourceFile.findMany({
        where,
        orderBy: [{ modifiedMs: readOnly || follow ? "desc" : "asc" }, { name: "asc" }, { id: "asc" }],
        skip: (page - 1) * size,
        take: size,
      });
      const total = await catalog.sourceFile.count({ where });
      return { total, size, files: await describeFiles(catalog, source, rows) };
    },
  }),
};
