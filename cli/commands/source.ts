import type { Command } from "commander";
import { fromFailure } from "@/lib/core/errors";
import { MAX_LIST_SIZE } from "@/lib/core/fields";
import { FILES_FAILED } from "@/lib/features/sources/errors";
import { pollJob } from "@/lib/features/sources/jobs";
import type { FileState } from "@/lib/features/sources/states";
import type { FailedFile } from "@/lib/features/sources/views";
import type { ApiClient, Output } from "@/server/api/client";
import { apiCommand } from "../connection";
import { followImport } from "../import-report";
import { readJsonFile } from "../input-files";
import { print, printIndented, printList, warn } from "../output";
import { withRemedies } from "../remedies";
import { waitUntilEnded } from "../wait";

const whyByState: Partial<Record<FileState, string>> = {
  badName: "its name cannot be read over this connection; rename it",
  unmatched: "it does not match the pattern, or has a hidden or temporary name",
  noMarker: "it waits for its marker",
  ready: "it waits for its turn",
  taken: "it is being downloaded or imported",
  imported: "it is taken again only if it changes",
};

const failureLine = ({ file, error }: FailedFile): string => `${file}: ${withRemedies(error)}`;

function whyUnhealthy({ heldUpBy, error, failedFiles }: Output<"GET /sources/:source">["status"]): string | undefined {
  const failure = heldUpBy ?? error;
  return failure ? withRemedies(failure) : failedFiles.map(failureLine)[0];
}

async function listSources(api: ApiClient): Promise<void> {
  await printList((await api("GET /sources")).sources, ({ name, status, dataset, schedule, url }) => ({
    name,
    state: status.health,
    dataset,
    schedule,
    waiting: status.waiting,
    url,
    why: whyUnhealthy(status),
  }));
}

async function showSource(api: ApiClient, source: string): Promise<void> {
  const { status, ...definition } = await api("GET /sources/:source", { source });
  if (status.error) warn(status.error);
  for (const failure of status.failedFiles) warn({ message: failureLine(failure) });
  await printIndented(definition);
}

async function testSource(api: ApiClient, file: string): Promise<void> {
  const found = await api("POST /sources/test", { definition: await readJsonFile(file) });
  await print(
    found,
    ({ files, matching }) => `Connected. Files in the inbox: ${files}. Of those, the source wants ${matching}.`,
  );
}

async function pollSource(api: ApiClient, source: string): Promise<void> {
  const { poll, unfinished } = await api("POST /sources/:source/polls", { source });
  if (unfinished) warn({ message: `Another poll of ${source} has not ended. Waiting for that one instead.` });
  const { id } = unfinished ?? poll;
  const ended = await waitUntilEnded(
    async (waitMs) => pollJob.viewSchema.parse(await api("GET /jobs/:id", { id, waitMs })),
    ({ progress }) => (progress ? `files to go: ${progress.waiting}` : "listing the inbox"),
  );
  // Its own caller prints its imports, unless that died and this command took the work over.
  if (unfinished && (unfinished.worker ?? ended.worker) === ended.worker) return;
  for (const importId of ended.progress?.imports ?? []) await followImport(api, importId);
  const { failedFiles = [], settling = 0 } = ended.progress ?? {};
  for (const failure of failedFiles) warn({ message: failureLine(failure) });
  if (settling > 0) warn({ message: `Files that may still be growing: ${settling}. A later poll takes them.` });
  if (ended.error?.code === FILES_FAILED) {
    warn(ended.error);
    process.exitCode = 1;
  } else if (ended.error) throw fromFailure(ended.error);
}

async function listFailedFiles(api: ApiClient, source: string): Promise<void> {
  for (let page = 1; ; page++) {
    const { polls } = await api("GET /sources/:source/polls", { source, state: "failed", page, size: MAX_LIST_SIZE });
    const files = polls.flatMap(({ createdAt, failedFiles }) =>
      failedFiles.map((file) => ({ polledAt: createdAt, ...file })),
    );
    await printList(files, ({ polledAt, file, importId, error }) => ({
      polled: polledAt,
      file,
      import: importId,
      why: withRemedies(error),
    }));
    if (polls.length < MAX_LIST_SIZE) return;
  }
}

async function listInbox(api: ApiClient, source: string): Promise<void> {
  for (let page = 1; ; page++) {
    const { files } = await api("GET /sources/:source/inbox", { source, page, size: MAX_LIST_SIZE });
    await printList(files, ({ name, size, problem, behind, readyAt, state }) => ({
      file: name,
      bytes: size,
      state,
      why:
        (problem && withRemedies(problem)) ??
        (behind ? `behind import ${behind}` : readyAt ? `until ${readyAt}` : whyByState[state]),
    }));
    if (files.length < MAX_LIST_SIZE) return;
  }
}

const setPaused = (paused: boolean) => async (api: ApiClient, source: string) =>
  print(
    await api("PUT /sources/:source/paused", { source, paused }),
    () => `${paused ? "Paused" : "Resumed"} ${source}.`,
  );

export function addSourceCommands(program: Command): void {
  const source = program.command("source").description("pick files up from folders, FTP, FTPS and SFTP");
  apiCommand(source, "list", "list the sources", listSources);
  apiCommand(source, "show <name>", "print a source's definition", showSource);
  apiCommand(source, "test <file>", "try a JSON definition's connection, without storing it", testSource);
  apiCommand(source, "apply <file>", "create or change a source from a JSON definition", async (api, file: string) =>
    printIndented(await api("POST /sources", { definition: await readJsonFile(file) })),
  );
  apiCommand(source, "poll <name>", "take the files that are ready, and wait for their imports", pollSource);
  apiCommand(source, "inbox <name>", "list the files that the last poll left, each with why", listInbox);
  apiCommand(source, "failures <name>", "list the files that failed, newest first, each with why", listFailedFiles);
  apiCommand(source, "pause <name>", "stop polling on the schedule", setPaused(true));
  apiCommand(source, "resume <name>", "poll on the schedule again", setPaused(false));
  apiCommand(source, "delete <name>", "delete a source; its imports and its files stay", async (api, name: string) =>
    print(await api("DELETE /sources/:source", { source: name }), () => `Deleted ${name}.`),
  );
}
