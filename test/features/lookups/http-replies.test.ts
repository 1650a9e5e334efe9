import zlib from "node:zlib";
import { expect, it, onTestFinished } from "vitest";
import * as form from "@/components/lookups/form-values";
import { digestOf } from "@/lib/convert/transform/lookup-digest";
import { lookupSchema } from "@/lib/core/dataset/lookups";
import { LookupClient } from "@/lib/features/lookups/client";
import { httpOrigin } from "@/lib/features/lookups/origins/http";
import { describeStores } from "../../support/stores";
import { httpService } from "./http-service";

async function answerTo(handle, settings = {}) {
  const { url } = await httpService(handle);
  const client = new LookupClient(httpOrigin({ type: "http", url, ...settings }, ["city"]), "it", {
    retryWaitsMs: [1, 1],
  });
  onTestFinished(() => client.close());
  return (await client.ask(["a"], new AbortController().signal))[0];
}

const okIf = { status: "1" };

it.each([
  [{ city: null }, {}, [null]],
  [null, {}, null],
  [{ status: 1, city: "Oslo" }, { okIf }, ["Oslo"]],
  [{ status: "1" }, { okIf }, null],
  [{ status: "0", info: "NO_DATA" }, { okIf, notFoundIf: { status: 0, info: "NO_DATA" } }, null],
  [{ status: "1", city: [] }, { okIf, notFoundIf: { city: [] } }, null],
  [{ data: null }, { notFoundIf: { data: null } }, null],
])("reads the reply %j under %j as %j", async (reply, settings, answer) => {
  expect(await answerTo(() => reply, settings)).toEqual(answer);
});

it.each([
  [{ status: "0", info: "key hunter2 is too fast" }, {}, 'no "city" (it has: status, info)'],
  [{ location: { city: "Oslo" } }, {}, "it has: location.city"],
  [{}, { notFoundIf: { data: null } }, "no fields"],
  [{ status: "0", city: "" }, { okIf }, '"0" in "status"'],
  [{ status: "0", info: "BUSY" }, { okIf, notFoundIf: { status: 0, info: "NO_DATA" } }, '"0" in "status"'],
  [null, { okIf }, 'lacks "status"'],
])("could not ask when the reply is %j under %j", async (reply, settings, reason) => {
  const error = await answerTo(() => reply, settings).catch((error) => error);
  expect(error).toMatchObject({ code: "LOOKUP_UNAVAILABLE", message: expect.stringContaining(reason) });
  expect(error.message).not.toContain("hunter2");
});

it("outlasts throttling that comes with status 200", async () => {
  const replies = [{ status: "0" }, { status: "0" }, { status: "1", city: "Oslo" }];
  expect(await answerTo(() => replies.shift())).toEqual(["Oslo"]);
});

it.each([
  ["gzip", zlib.gzipSync],
  ["deflate", zlib.deflateSync],
  ["br", zlib.brotliCompressSync],
])("reads a %s reply, up to the limit once unpacked", async (encoding, pack) => {
  const sending =
    (body, status = 200) =>
    (_, reply) =>
      reply.writeHead(status, { "content-encoding": encoding }).end(body);
  expect(await answerTo(sending(pack('{"city":"上海"}')))).toEqual(["上海"]);
  expect(await answerTo(sending("", 404))).toBeNull();
  await expect(answerTo(sending(pack(" ".repeat(2e6))))).rejects.toMatchObject({ code: "LOOKUP_REPLY_TOO_LARGE" });
  await expect(answerTo(sending("not packed"))).rejects.toMatchObject({ code: "LOOKUP_UNAVAILABLE" });
});

it("asks the same question after a trip through the form", () => {
  const from = {
    type: "http",
    url: "http://127.0.0.1/{value}",
    okIf: { code: 0 },
    notFoundIf: { a: [], b: null, c: "" },
  };
  const lookup = lookupSchema.parse({ match: "ip", add: { city: "city" }, from });
  const saved = lookupSchema.parse(form.lookupOf(form.valuesOfLookup(lookup)));
  expect(saved.from).toMatchObject({ okIf: { code: "0" }, notFoundIf: { a: "[]", b: "null", c: "" } });
  expect(digestOf(saved, [])).toBe(digestOf(lookup, []));
});

it.each(["status: 1", "status：1", '  "status": "1",', '{"status": 1}'])("takes %s in the form", (okIf) => {
  const values = { ...form.newLookup, type: "http", origin: { ...form.newLookup.origin, okIf } };
  expect(form.lookupOf(values).from.okIf).toEqual({ status: "1" });
});

describeStores("a lookup that gains okIf", (m) => {
  it("asks again about the cells that it had closed", async () => {
    let busy = true;
    const { url } = await httpService(() => (busy ? { status: "0", city: null } : { status: "1", city: "Oslo" }));
    const dataset = m.newName();
    await m.load(dataset, "ip,n\na,1\n");
    async function cityWith(settings) {
      const lookup = { match: "ip", add: { city: "city" }, when: "after", from: { type: "http", url, ...settings } };
      await m.api("POST /datasets", { definition: { name: dataset, lookups: [lookup] } });
      await m.api("GET /jobs/:id", {
        id: (await m.api("POST /datasets/:dataset/enrich", { dataset })).id,
        waitMs: 30_000,
      });
      return (await m.api("GET /datasets/:dataset/rows", { dataset, where: "city:Oslo" })).total;
    }
    expect(await cityWith({})).toBe(0);
    busy = false;
    expect([await cityWith({}), await cityWith({ okIf })]).toEqual([0, 1]);
  });
});
