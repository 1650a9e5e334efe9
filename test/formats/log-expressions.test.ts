import { RE2JS } from "re2js";
import { describe, expect, it } from "vitest";
import { Backtracker } from "@/lib/formats/log/backtracker";
import { load, repeat } from "./load";

const ATOMS = String.raw`a b 1 \s - 订 😀 . \w \S \d [^a] [a订] \p{Han} (?i:K) (?s:.) \b \B ^ $ (?m:$) (?:)`.split(" ");
const REPEATS = ["", "", "", "*", "+", "?", "*?", "+?", "??", "{2}", "{1,3}"];
const CHARACTERS = [..."aaab1  -_k\u212a订单é😀"];

describe("a log's regular expression", () => {
  it("finds the same groups by backtracking as RE2 does", () => {
    let seed = 1 + Number(process.env.FUZZ_SEED ?? 0);
    const below = (limit: number) => (seed = (seed * 48_271) % 2_147_483_647) % limit;
    const pick = (choices: string[]) => choices[below(choices.length)]!;
    const sequence = (depth: number): string => repeat(1 + below(3), () => piece(depth) + pick(REPEATS));
    const piece = (depth: number) =>
      depth === 0 || below(2)
        ? pick(ATOMS)
        : `${pick(["(", "(?:"])}${sequence(depth - 1)}${below(3) ? "" : `|${sequence(depth - 1)}`})`;
    const outcomes = { true: 0, false: 0, undefined: 0 };
    for (let round = 0; round < 1500; round++) {
      const source = `${pick(["", "^"])}${sequence(2)}(${sequence(1)})`;
      const expression = RE2JS.compile(source);
      const backtracker = new Backtracker(expression);
      for (let lines = 0; lines < 8; lines++) {
        const line = repeat(below(12), () => pick(CHARACTERS));
        const bytes = Buffer.from(`a\n${line}\na`);
        const found = backtracker.find(bytes, 2, bytes.length - 2);
        outcomes[`${found}`]++;
        if (found === undefined) continue;
        const places = [...backtracker.places].map((at) => (at < 0 ? -1 : bytes.toString("utf8", 2, at).length));
        const expected: number[] | null = expression.re2().findSubmatchIndex(line);
        expect(found ? places.slice(2) : undefined, `${source} in "${line}"`).toEqual(expected?.slice(2));
      }
    }
    expect(Math.min(outcomes.true, outcomes.false)).toBeGreaterThan(1000);
  });

  it("leaves a line that would take for ever to RE2", async () => {
    const pattern = "^(?:(a+)+b|(?<letters>a*)) (?<n>\\d)";
    const line = `${"a".repeat(200)} 7`;
    expect(new Backtracker(RE2JS.compile(pattern)).find(Buffer.from(line), 0, line.length)).toBeUndefined();
    expect((await load(`${line}\n`, { read: { pattern } })).rows).toEqual([["a".repeat(200), "7"]]);
  });
});
