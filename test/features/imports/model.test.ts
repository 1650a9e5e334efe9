import fc from "fast-check";
import { expect, it, onTestFinished, vi } from "vitest";
import * as chunkStreams from "@/lib/features/imports/run/chunk-streams";
import { describeStores } from "../../support/stores";
import { CHUNK_BYTES, commands, load, resume, undo } from "./model/commands";
import { Driver } from "./model/driver";
import { Model } from "./model/model";

const FIRST_SEED = Number(process.env.SEED ?? 1);
const SEEDS = Number(process.env.SEEDS ?? 5);
const STEPS = Number(process.env.STEPS ?? 20);
/** Shrinking a failure plays many more runs. */
const TIMEOUT_MS = 600_000;

const shapes = [
  { definition: { time: "seen", key: ["id"] }, keyOf: ({ id }) => id },
  { definition: { time: "seen", key: ["id", "seen"] }, keyOf: ({ id, age }) => `${id} ${age}` },
  { definition: { time: null, key: ["id"] }, keyOf: ({ id }) => id },
  { definition: { time: "seen", key: [] } },
];
const types = { id: "text", seen: "timestamp", a: "integer", b: "integer" };
const columns = Object.entries(types).map(([name, type]) => ({ name, type }));

describeStores(
  "a dataset against its model",
  (m) => {
    async function play(shape, steps) {
      const name = m.newName();
      await m.api("POST /datasets", { definition: { name, columns, ...shape.definition } });
      const real = new Driver(m, name);
      try {
        await fc.asyncModelRun(() => ({ model: new Model(shape), real }), [...steps, resume()]);
      } finally {
        await real.close();
      }
    }

    it.for(Array.from({ length: SEEDS }, (_, index) => FIRST_SEED + index))(
      "agrees with seed %i",
      { timeout: TIMEOUT_MS },
      (seed) => {
        const steps = fc.noBias(fc.commands(commands, { maxCommands: STEPS, size: "max" }));
        const property = fc.asyncProperty(steps, (drawn) => play(shapes[seed % shapes.length], drawn));
        return fc.assert(property, { seed, numRuns: 1, endOnFailure: process.env.SHRINK === "0" });
      },
    );

    it("agrees after an undo in the middle of a long file, which MySQL loads as two halves", async () => {
      const records = (count) => Array.from({ length: count }, (_, n) => ({ id: `k${n}`, age: n % 4, a: count }));
      const steps = [1, 2].map((count) => load({ records: records(count) }));
      const spy = vi.spyOn(chunkStreams, "chunkStreams");
      onTestFinished(() => spy.mockRestore());
      await play(shapes[0], [...steps, load({ records: records(40), stop: 6 }), undo({ back: 0 })]);
      const streams = spy.mock.results.slice(-2).map(({ value }) => value.length);
      expect(streams).toEqual(m.store === "mysql" ? [2, 2] : [1, 1]);
    });
  },
  { MILLRACE_CHUNK_BYTES: String(CHUNK_BYTES) },
);
