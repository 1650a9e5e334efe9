import { expect, it } from "vitest";
import { withRemedies } from "@/cli/remedies";
import { load, type LoadOptions } from "./load";

type Content = string | Buffer;

/** What is not named is not compared, except that there must be no rejects. */
export interface Case extends LoadOptions {
  /** Files that the dataset has had before. */
  after?: Content[];
  file: Content;
  /** The code of the error, and words of its message. */
  fails?: [code: string, words?: RegExp];
  rejects?: Array<[row: number, reason: string]>;
  gives?: Record<string, unknown>;
}

export function checkCases(cases: Record<string, Case>) {
  it.each(Object.entries(cases))("%s", async (_, { after = [], file, fails, rejects = [], gives = {}, ...options }) => {
    for (const earlier of after) options.layout = (await load(earlier, { layout: options.layout })).layout;
    if (fails) {
      const failure = await load(file, options).catch((error) => error);
      expect(failure.code).toBe(fails[0]);
      expect(withRemedies(failure)).toMatch(fails[1] ?? /./);
      return;
    }
    const result = await load(file, options);
    const got = Object.fromEntries(Object.keys(gives).map((key) => [key, result[key as keyof typeof result]]));
    expect({ ...got, rejects: result.rejects.map(({ row, reason }) => [row, reason]) }).toEqual({ ...gives, rejects });
    expect(result.read).toBe(result.rows.length + rejects.length);
  });
}

const gbkPairs = new Map<string, number[]>();

export function gbk(text: string): Buffer {
  const decoder = new TextDecoder("gb18030");
  for (let code = gbkPairs.size > 0 ? Infinity : 0xfefe; code > 0x8100 && code < Infinity; code--) {
    gbkPairs.set(decoder.decode(Uint8Array.of(code >> 8, code & 255)), [code >> 8, code & 255]);
  }
  return Buffer.from(
    Array.from(text).flatMap((sign) => (sign.charCodeAt(0) < 128 ? sign.charCodeAt(0) : gbkPairs.get(sign)!)),
  );
}
