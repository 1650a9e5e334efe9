import fc from "fast-check";
import { expect, it } from "vitest";
import { storeUnavailable } from "@/lib/store/errors";
import { timeOf } from "../support/csv";
import { describeStores } from "../support/stores";
import { Model } from "./model";

const SEED = Number(process.env.SEED ?? 20_270_102);
const STEPS = Number(process.env.STEPS ?? 30);

const shapes = {
  "a key and a time": { definition: { time: "seen", key: ["id"] }, keyOf: (record) => record.id },
  "a key that holds the time": {
    definition: { time: "seen", key: ["id", "seen"] },
    keyOf: (record) => record.id + record.seen,
  },
  "a key and no time": { definition: { time: null, key: ["id"] }, keyOf: (record) => record.id },
  "no key": { definition: { time: "seen" } },
};

const step = fc.record({
  kind: fc.constantFrom("import", "import", "import", "swap", "undo", "undo"),
  /** Which of the live imports, counted from the newest. */
  target: fc.constantFrom(0, 0, 0, 1, 2),
  policy: fc.constantFrom("replace", "replace", "skip"),
  columns: fc.constantFrom(["a", "b"], ["a"], ["b"]),
  records: fc.array(fc.tuple(fc.nat(25), fc.nat(3), fc.nat(99)), { minLength: 1, maxLength: 12, size: "max" }),
  crash: fc.option(fc.record({ atWrite: fc.nat(45), lands: fc.boolean(), cancel: fc.boolean() }), { freq: 2 }),
});

/** Cuts the database off at one statement, before or after it lands, until the returned function is called. */
function cutOff(engine, { atWrite, lands }) {
  const { connect } = engine;
  let writes = 0;
  engine.connect = async (purpose) => {
    const connection = await connect(purpose);
    const run = connection.run.bind(connection);
    if (purpose === "write") {
      connection.run = async (...statement) => {
        const turn = writes++;
        const result = turn < atWrite || (turn === atWrite && lands) ? await run(...statement) : undefined;
        if (turn >= atWrite) throw storeUnavailable("the test", "cut off");
        return result;
      };
    }
    return connection;
  };
  return () => (engine.connect = connect);
}

describeStores(
  "random imports, swaps, undos, crashes and cancels",
  (m) => {
    const spell = (rows) =>
      [...rows]
        .map(({ _import, _row, id, seen, a, b }) => `${_import}:${_row} ${id} ${seen.slice(0, 10)} ${a} ${b}`)
        .sort();

    async function shown(dataset) {
      const page = await m.api("GET /datasets/:dataset/rows", { dataset, size: 1000 });
      expect(page.total).toBe(page.rows.length);
      if (page.columns.length > 0) expect(spell(await m.query(`SELECT * FROM ${dataset}`))).toEqual(spell(page.rows));
      return spell(page.rows);
    }

    async function endOf(id, crash, whileDown) {
      const show = (waitMs) => m.api("GET /imports/:id", { id, waitMs });
      if (!crash) return show(30_000);
      const restore = cutOff(m.services.store.engine, crash);
      const open = () => m.services.catalog.job.findMany({ where: { state: { in: ["queued", "running"] } } });
      for (let jobs = await open(); jobs.length && !jobs.some((job) => job.error); jobs = await open()) await show(10);
      restore();
      await whileDown();
      await m.services.catalog.job.updateMany({ where: { state: "queued" }, data: { notBefore: null } });
      if (crash.cancel && (await show(0)).state === "queued") await m.api("POST /imports/:id/cancel", { id });
      return show(30_000);
    }

    it.each(Object.keys(shapes))("leave what a plain model has, with %s", async (shape) => {
      const { definition, keyOf } = shapes[shape];
      const [dataset, model] = [m.newName(), new Model(keyOf)];
      const columns = [
        { name: "id", type: "text" },
        { name: "seen", type: "timestamp" },
        { name: "a", type: "integer" },
        { name: "b", type: "integer" },
      ];
      await m.api("POST /datasets", { definition: { name: dataset, columns, ...definition } });
      const seen = { done: 0, undone: 0 };

      for (const { kind, target, policy, crash, ...file } of fc.sample(step, {
        seed: SEED + shape.length,
        numRuns: STEPS,
      })) {
        const chosen = model.imports.filter(({ live }) => live).at(-1 - target);
        const builtUpon = chosen && model.isBuiltUpon(chosen);
        // A swapped import is kept only so long, and binds others while it is.
        const mayRefuse = builtUpon || (keyOf && model.imports.some((entry) => entry.swapped));
        const before = spell(model.rows().values());
        if (kind === "undo" && chosen) {
          const refusal = await m.api("POST /imports/:id/undo", { id: chosen.id }).then(
            () => undefined,
            (error) => error.code,
          );
          expect(
            mayRefuse ? ["IMPORT_BUILT_UPON", ...(builtUpon ? [] : [undefined, "UNDO_TOO_LATE"])] : [undefined],
          ).toContain(refusal);
          if (!refusal) model.undo(chosen);
          if (!refusal) seen.undone++;
        } else {
          // Until a file has brought both columns, one without the other would look like a rename.
          const present = before.length === 0 ? ["a", "b"] : file.columns;
          const records = file.records.map(([id, month, value]) => ({
            id: `k${id}`,
            seen: timeOf(month, 25 * 86_400),
            ...Object.fromEntries(
              present.map((name, index) => [name, value % 7 === index ? null : String(value + index)]),
            ),
          }));
          const body = [Object.keys(records[0]), ...records.map(Object.values)]
            .map((cells) => `${cells.join(",")}\n`)
            .join("");
          const swapped = kind === "swap" ? chosen : undefined;
          const options = { dataset, onDuplicate: policy, force: true, replaces: swapped?.id };
          const [{ id }] = (await m.api("POST /datasets/:dataset/imports", options, { body })).imports;
          let whileDown;
          const end = await endOf(id, crash, async () => (whileDown = await shown(dataset)));

          if (end.state === "done") {
            const entry = { id, records, policy, swapped };
            expect(Boolean(swapped && builtUpon)).toBe(false);
            model.publish(entry);
            expect(end.counts).toEqual(entry.counts);
            seen.done++;
          } else if (end.state === "failed")
            expect([end.error.code, swapped && mayRefuse]).toEqual(["IMPORT_BUILT_UPON", true]);
          else expect([end.state, crash.cancel]).toEqual(["cancelled", true]);
          if (whileDown) expect([before, spell(model.rows().values())]).toContainEqual(whileDown);
        }
        expect(await shown(dataset)).toEqual(spell(model.rows().values()));
      }
      expect(Math.min(seen.done, seen.undone)).toBeGreaterThan(1);
    });
  },
  { MILLRACE_CHUNK_BYTES: "150" },
);
