import { describe, expect, it } from "vitest";
import { maskLookups, sealLookups, unsealLookups } from "@/lib/core/dataset/lookup-secrets";
import { lookupSchema } from "@/lib/core/dataset/lookups";

const seal = (secret: string) => `v1:${Buffer.from(secret).toString("base64")}`;
const open = (sealed: string) => Buffer.from(sealed.slice(3), "base64").toString();

describe.each([
  [{ q: "{value}", appkey: 482_913, inner: { token: "482913", sign: -482_913.5 }, page: 1 }],
  ['{ "q": "{value}", "api_key" : 48291300000000000000001, "page": 1 }'],
])("a secret that is a number in the body %j", (body) => {
  const from = { type: "http", url: "http://host/find", body };
  const given = [lookupSchema.parse({ match: "a", add: { b: "b" }, from })];

  it("is sealed, masked, kept by *** and sent as a number again", () => {
    const stored = sealLookups(given, [], seal);
    expect(JSON.stringify([stored, maskLookups(stored)])).not.toContain("482913");
    expect(JSON.stringify(maskLookups(stored))).toMatch(/page\\?": ?1/);
    expect(unsealLookups(sealLookups(maskLookups(stored), stored, seal), open)).toEqual(given);
  });

  it("still works if it was stored in the clear, and is sealed when it is kept", () => {
    const earlier = JSON.parse(JSON.stringify(given).replace('"482913"', `"${encodeURIComponent(seal("482913"))}"`));
    expect(unsealLookups(earlier, open)).toEqual(given);
    const stored = sealLookups(maskLookups(earlier), earlier, seal);
    expect(JSON.stringify(stored)).not.toContain("482913");
    expect(unsealLookups(stored, open)).toEqual(given);
  });
});
