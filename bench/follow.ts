import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { sql } from "kysely";
import { jobs } from "@/jobs";
import { localCaller } from "@/lib/core/roles";
import { waitForJob } from "@/lib/runtime/jobs/queue";
import { createLog } from "@/lib/runtime/log";
import type { Services } from "@/lib/runtime/services";
import { settingsFrom } from "@/lib/runtime/settings";
import { createClient } from "@/server/api/client";
import { createServices } from "@/server/services";
import { compare, heading, median, seconds } from "./measure";
import { inFresh, type Rig, type StoreName, stores } from "./rig";

const ROUNDS = 25;
const BATCH = 200;

/** Making so many imports would take a quarter of an hour, so the records of the last one are copied, without its rows. */
async function copyLastImport({ catalog, store }: Services, count: number): Promise<void> {
  const job = await catalog.job.findFirstOrThrow({ where: { kind: "import" }, orderBy: { id: "desc" } });
  await store.write(undefined, async ({ db }) => {
    const load = await db.selectFrom("millrace_loads").selectAll().where("id", "=", job.id).executeTakeFirstOrThrow();
    for (let done = 0; done < count; done += BATCH) {
      const steps = Array.from({ length: Math.min(BATCH, count - done) }, (_, index) => done + index + 1);
      await catalog.job.createMany({
        data: steps.map((step) => ({ ...job, id: job.id + step, requestKey: null, standsFor: 0 })),
      });
      const loads = steps.map((step) => ({ ...load, id: job.id + step, publish_no: load.publish_no! + step }));
      await db.insertInto("millrace_loads").values(loads).execute();
    }
    const raised = { publish_no: load.publish_no! + count, version: sql<number>`version + 1` };
    await db.updateTable("millrace_datasets").set(raised).execute();
  });
}

type Steps = Record<string, () => Promise<unknown>>;

/** Runs `work` on a new installation whose one source follows a file. */
function withFollowedFile(
  rig: Rig,
  store: StoreName,
  work: (steps: Steps, services: Services) => Promise<void>,
): Promise<void> {
  return inFresh(rig, store, async (installation) => {
    const services = await createServices({ settings: settingsFrom(installation.env), jobs, log: createLog("error") });
    const api = createClient((url, init) =>
      services.api.handle(new Request(`http://localhost${url}`, init), localCaller),
    );
    const file = installation.file("app.jsonl", "");
    let lines = 0;
    async function append(): Promise<void> {
      for (const end = lines + 50; lines < end; lines++)
        fs.appendFileSync(file, `{"time":"${new Date(Date.UTC(2026, 2, 1, 0, lines)).toISOString()}","n":${lines}}\n`);
      const { poll } = await api("POST /sources/:source/polls", { source: "s" });
      assert.equal((await waitForJob(services, poll.id, new AbortController().signal)).state, "done");
    }
    const steps: Steps = {
      "a poll and its import": append,
      "the first page after it": async () =>
        assert.equal((await api("GET /datasets/:dataset/rows", { dataset: "d" })).total, lines),
      "the monitor's list": () => api("GET /monitor/imports", {}),
      "the overview": () => api("GET /monitor", {}),
    };
    try {
      const url = pathToFileURL(path.dirname(file)).href;
      await api("POST /sources", {
        definition: { name: "s", dataset: "d", url, folders: { inbox: "." }, follow: true },
      });
      await append();
      await work(steps, services);
    } finally {
      await services.close();
    }
  });
}

/** For each installation, the median time of each step. They take turns, because a machine's speed drifts. */
async function measureInTurns(...installations: Steps[]): Promise<number[][]> {
  const times = installations.map((steps) => Object.keys(steps).map((): number[] => []));
  for (let round = 0; round < ROUNDS; round++)
    for (const [turn, steps] of installations.entries())
      for (const [index, step] of Object.values(steps).entries()) times[turn]![index]!.push(await seconds(step));
  return times.map((byStep) => byStep.map(median));
}

export async function following(rig: Rig): Promise<void> {
  heading("A followed file after 20,000 imports, against one after a few (in turns)");
  for (const store of stores)
    await withFollowedFile(rig, store, (young) =>
      withFollowedFile(rig, store, async (old, services) => {
        await copyLastImport(services, rig.scaled(20_000));
        const [many, few] = await measureInTurns(old, young);
        for (const [index, name] of Object.keys(old).entries())
          compare(`${name}, ${store}`, many![index]!, few![index]!, { slower: 1.5 });
      }),
    );
}
