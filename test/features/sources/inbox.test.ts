import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { assessInbox } from "@/lib/features/sources/polling/inbox";

const assess = (rules, listing, earlier, nowMs) =>
  assessInbox(rules, listing, earlier, { startMs: nowMs, endMs: nowMs });

const file = (name: string, more = {}) => ({ name, size: 1, modifiedMs: 0, ...more });
const verdicts = (rules: object, names: string[]) =>
  Object.fromEntries(
    assess(
      { settleSeconds: 0, ...rules },
      names.map((name) => file(name)),
      () => undefined,
      0,
    ).map(({ file, readiness }) => [file.name, readiness]),
  );

describe("which files of an inbox are ready", () => {
  it("takes either form of a marker, in any letter case, and never a marker itself", () => {
    const names = ["a.v2.csv", "A.V2.ctl", "b.csv", "b.csv.CTL", "a.csv", "订单", "订单.Ctl", "orphan.CTL"];
    expect(verdicts({ marker: ".CTL" }, names)).toEqual({
      "a.v2.csv": "ready",
      "b.csv": "ready",
      订单: "ready",
      "a.csv": "noMarker",
      "orphan.CTL": "loneMarker",
    });
  });

  it("matches patterns in any letter case, and passes over uploads under a temporary name", () => {
    expect(verdicts({ pattern: "*.{csv,json}" }, ["A.CSV", "b.json", "c.txt", ".d.csv"])).toEqual({
      "A.CSV": "ready",
      "b.json": "ready",
      "c.txt": "unmatched",
      ".d.csv": "unmatched",
    });
    expect(Object.values(verdicts({}, ["a.csv.filepart", "~$a.xlsx", ".DS_Store"]))).toEqual(
      Array(3).fill("unmatched"),
    );
    expect(verdicts({ pattern: "*.tmp" }, ["a.tmp"])).toEqual({ "a.tmp": "ready" });
  });

  it("orders by time, and files of one second by the numbers in their names", () => {
    const listing = [file("p10"), file("a", { modifiedMs: 5 }), file("p9")];
    expect(assess({ settleSeconds: 0 }, listing, () => undefined, 0).map(({ file }) => file.name)).toEqual([
      "p9",
      "p10",
      "a",
    ]);
  });

  it("does not trust a marker alone for a file that overwrites an imported one", () => {
    const rules = { marker: ".CTL", settleSeconds: 60 };
    const listing = [file("a.csv", { size: 2 }), file("a.CTL")];
    const imported = { ...file("a.csv"), sinceMs: 0, replacement: false, taken: true };
    const [first] = assess(rules, listing, () => imported, 100_000);
    const later = (nowMs: number) => assess(rules, listing, () => ({ ...first!, taken: false }), nowMs)[0]!.readiness;
    expect([first!.readiness, later(159_999), later(160_000)]).toEqual(["settling", "settling", "ready"]);
  });

  it("calls a file settled exactly when every look for settleSeconds has seen the same size and time", () => {
    const look = fc.record({ gapMs: fc.integer({ min: 1, max: 70_000 }), size: fc.nat(1), modifiedMs: fc.nat(1) });
    const property = fc.property(fc.array(look, { maxLength: 30 }), (looks) => {
      const history: Array<{ atMs: number; stamp: string }> = [];
      let [nowMs, last] = [0, undefined as any];
      for (const { gapMs, ...stamp } of looks) {
        history.push({ atMs: (nowMs += gapMs), stamp: JSON.stringify(stamp) });
        [last] = assess({ settleSeconds: 60 }, [file("a", stamp)], () => last && { ...last, taken: false }, nowMs);
        const start = history.findLastIndex(({ atMs }) => nowMs - atMs >= 60_000);
        const settled = start >= 0 && history.slice(start).every((seen) => seen.stamp === JSON.stringify(stamp));
        expect(last.readiness).toBe(settled ? "ready" : "settling");
      }
    });
    fc.assert(property, { seed: 5 });
  });
});
