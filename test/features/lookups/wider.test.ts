import { createHash, randomUUID } from "node:crypto";
import { text } from "node:stream/consumers";
import { describe, expect, it } from "vitest";
import * as form from "@/components/lookups/form-values";
import { digestOf } from "@/lib/convert/transform/lookup-digest";
import { maskLookups, sealLookups, unsealLookups } from "@/lib/core/dataset/lookup-secrets";
import { lookupSchema } from "@/lib/core/dataset/lookups";
import { runRedis, runSql } from "../../support/servers";
import { describeStores, servers } from "../../support/stores";
import { drive } from "./drive";
import { httpService } from "./http-service";

const lookupOf = (match, from, more = {}) => lookupSchema.parse({ match, add: { got: "price" }, from, ...more });
const service = { type: "http", url: "http://host/find" };
const redis = { type: "redis", url: "redis://host" };

describe("a lookup's settings", () => {
  it.each([
    [["a", "b"], { type: "dataset", name: "p", key: "a" }, /as many columns/],
    [["a", "A"], { type: "dataset", name: "p", key: ["a", "b"] }, /each column once/],
    [["a", "b"], { ...redis, hash: "h" }, /\{value1\}, \{value2\}/],
    [["a", "b"], { ...service, body: { a: "{value1}" } }, /\{value1\}, \{value2\}/],
    [["a", "b"], { type: "http", url: "http://{value1}/{value2}" }, /cannot choose the host/],
    ["a", { ...redis, key: "mac" }, /Put \{value\}/],
    ["a", redis, /either a hash or a key/],
    ["a", { ...service, body: '{"id": {value}}' }, /in quotes/],
    ["a", { ...service, method: "GET", body: "a={value}" }, /Only a POST/],
  ])("are refused for %j in %j", (match, from, message) => expect(() => lookupOf(match, from)).toThrow(message));

  it.each([
    { q: "{value}", token: 'hush"1', inner: { token: "hush2" } },
    '{ "key": "{value}", "api_key" : "hush" }',
    "ak=hush%20&q={value}",
  ])("seal the secrets in the body %j, and keep them for ***", (body) => {
    const given = [lookupOf("a", { ...service, body })];
    const sealed = sealLookups(given, [], (secret) => Buffer.from(secret).toString("base64"));
    expect(JSON.stringify([sealed, maskLookups(sealed)])).not.toContain("hush");
    const kept = sealLookups(maskLookups(sealed), sealed, String);
    expect(unsealLookups(kept, (secret) => Buffer.from(secret, "base64").toString())).toEqual(given);
    expect(digestOf(sealed[0], [])).toBe(digestOf(given[0], []));
  });

  it("keep the digest that is stored for a lookup on one column", () => {
    const stored = '["a",{"got":"price"},"p",[null,null,"k"],null]';
    const digest = createHash("sha256").update(stored).digest("hex").slice(0, 16);
    expect(digestOf(lookupOf("a", { type: "dataset", name: "p", key: "k" }), [])).toBe(digest);
    expect(digestOf(lookupOf(["a"], { type: "dataset", name: "p", key: ["k"] }), [])).toBe(digest);
  });

  it.each([
    { type: "dataset", name: "p", key: ["x", "y"] },
    { ...redis, key: "p:{value1}:{value2}" },
    { ...service, method: "POST", body: '{"a":"{value1}","b":"{value2}"}' },
  ])("come through the form unchanged: %j", (from) => {
    const lookup = lookupOf(["a", "b"], from, { onMissing: "reject", expected: true });
    expect(form.lookupOf(form.valuesOfLookup(lookup))).toEqual(lookup);
  });
});

describeStores("wider lookups", (m) => {
  const { apply, load, column, enrich } = drive(m);
  const prices = [
    ["a", 11, "5"],
    ["a1", 1, "6"],
    ["张", 11, "7"],
  ];
  const sales = "shop,sku\na,11\na1,1\n张,11\na,1\nA,11\n,11\na,\n";
  const wanted = ["5", "6", "7", null, null, null, null];

  async function mysqlTable() {
    const name = `prices_${randomUUID().slice(0, 8)}`;
    await runSql(servers.mysqlUrl, `CREATE DATABASE ${name} CHARACTER SET utf8mb4`);
    const url = `${servers.mysqlUrl}/${name}`;
    await runSql(
      url,
      "CREATE TABLE prices (id INT PRIMARY KEY AUTO_INCREMENT, s VARCHAR(9) COLLATE utf8mb4_unicode_ci, n INT, price TEXT, KEY (s, n))",
    );
    await runSql(url, `INSERT INTO prices (s, n, price) VALUES ${prices.map((row) => `('${row.join("','")}')`)}`);
    return { type: "mysql", url, table: "prices", key: ["s", "n"] };
  }

  const origins = {
    async "a dataset"() {
      const name = m.newName();
      await load(name, `s,n,price\na,11,0\n${prices.join("\n")}\n`);
      return { type: "dataset", name, key: ["s", "n"] };
    },
    async "an HTTP service"() {
      const { url } = await httpService(async (shop, _, request) => {
        const { sku } = JSON.parse(await text(request));
        return { price: prices.find(([s, n]) => s === shop && `${n}` === sku)?.[2] ?? null };
      });
      return { type: "http", url: url.replace("{value}", "{value1}"), body: { sku: "{value2}" } };
    },
    ...(servers && {
      "a MySQL table": mysqlTable,
      async "an attached table"() {
        const [name, { url, table, key }] = [m.newName(), await mysqlTable()];
        await apply({ name, table: { url, name: table } });
        return { type: "dataset", name, key };
      },
      async "Redis keys"() {
        const prefix = `[${randomUUID()}]`;
        await runRedis(servers.redisUrl, "MSET", `${prefix}a:11`, '{"price":5}', `${prefix}a1:1`, '{"price":6}');
        await runRedis(servers.redisUrl, "HSET", `${prefix}张:11`, "price", "7");
        return { type: "redis", url: servers.redisUrl, key: `${prefix}{value1}:{value2}` };
      },
    }),
  };

  it.each(Object.keys(origins))("match two columns in %s, in a pass and in an import", async (origin) => {
    const name = m.newName();
    await load(name, sales);
    await apply({ name, lookups: [lookupOf(["shop", "sku"], await origins[origin]())] });
    expect((await enrich(name)).error).toBeFalsy();
    await load(name, sales.replace("\n", "\na1,1\n"), { force: true });
    expect(await column(name, "got")).toEqual([...wanted, "6", ...wanted]);
  });

  it("match dates, decimals and booleans, follow a rename, and refuse half a correction", async () => {
    const [rates, name] = [m.newName(), m.newName()];
    await load(rates, "day,size,ok,price\n2026-01-01,1.50,true,5\n2026-01-01,1.50,false,6\n2026-02-01,2.25,true,7\n");
    const from = { type: "dataset", name: rates, key: ["day", "size", "ok"] };
    const definition = { name, key: ["id"], time: null, lookups: [lookupOf(from.key, from)] };
    await apply(definition);
    await load(name, "id,day,size,ok\n1,2026-01-01,1.5,false\n2,2026-02-01,2.25,true\n");
    await apply({ ...definition, columns: [{ name: "width", was: "size" }] }, true);
    await enrich(name, true);
    expect(await column(name, "got")).toEqual(["6", "7"]);
    const saved = await m.api("GET /datasets/:dataset", { dataset: name });
    expect(saved.lookups[0].match).toEqual(["day", "width", "ok"]);
    expect((await m.load(name, "id,ok\n1,true\n")).error.message).toMatch(/lacks day, width/);
    await expect(apply({ ...definition, lookups: [lookupOf(["day", "nope", "ok"], from)] })).rejects.toThrow(/nope/);
  });

  it.each([
    ["application/json", { token: "hush", q: "{value}" }, JSON.parse],
    [
      "application/x-www-form-urlencoded",
      "token=hush&q={value}",
      (sent) => Object.fromEntries(new URLSearchParams(sent)),
    ],
  ])("post any value as text in %s", async (type, body, parse) => {
    const { url } = await httpService(async (_, __, request) => {
      const { token, q } = parse(await text(request));
      return { price: `${request.method} ${request.headers["content-type"]} ${token} ${q}` };
    });
    const name = m.newName();
    await apply({ name, lookups: [lookupOf("v", { type: "http", url: url.replace("{value}", ""), body })] });
    const values = ['x","token":"y', "a&token=b+c", "$&\\", "{value}", "张\n三"];
    await load(name, `n,v\n${values.map((value) => `1,"${value.replaceAll('"', '""')}"\n`).join("")}`);
    expect(await column(name, "got")).toEqual(values.map((value) => `POST ${type} hush ${value}`));
    expect(JSON.stringify(await m.api("GET /datasets/:dataset", { dataset: name }))).not.toContain("hush");
  });

  it.skipIf(!servers)("tell an unknown Redis key from a template that nothing fits", async () => {
    const { redisOrigin } = await import("@/lib/features/lookups/origins/redis");
    await runRedis(servers.redisUrl, "SET", "mac[1]:AA", "007");
    const ask = (key: string, value: string) => {
      const origin = redisOrigin({ type: "redis", url: servers.redisUrl, key }, ["value"]);
      return origin.fetch([value], new AbortController().signal).finally(origin.close);
    };
    expect([await ask("mac[1]:{value}", "AA"), await ask("mac[1]:{value}", "*")]).toEqual([[["007"]], [null]]);
    await expect(ask("mca:{value}", "AA")).rejects.toThrow(/no key fits/);
  });
});
