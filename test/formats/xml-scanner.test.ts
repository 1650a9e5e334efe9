import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { Output } from "@/lib/core/values/output";
import { MORE, OPEN, shortName, XmlScanner } from "@/lib/formats/xlsx/xml-scanner";
import { sheet } from "./xml-samples";
import { parsed, type Token } from "./xml-tokens";

const NAMES = ["row", "c", "v", "f", "is", "t", "r", "rPr", "rPh", "b"];

function scanned(xml: string | Buffer, pieceBytes: number): Token[] {
  const [scanner, bytes, out, tokens] = [new XmlScanner("a.xlsx"), Buffer.from(xml), new Output(1), [] as Token[]];
  function take() {
    for (let found; (found = scanner.next()) !== MORE; out.length = 0) {
      const { starts, ends } = scanner;
      const name = NAMES.find((known) => shortName(known) === scanner.name) ?? "other";
      const attributes = [0, 1, 2].map((n) =>
        starts[n] ? scanner.bytes.toString("utf8", starts[n], ends[n]) : undefined,
      );
      tokens.push({
        ...(found === OPEN ? { open: name, attributes } : { close: name }),
        textBefore: out.written().toString(),
      });
      scanner.text = out;
    }
  }
  for (let at = 0; at < bytes.length; at += pieceBytes, take()) scanner.feed(bytes.subarray(at, at + pieceBytes));
  scanner.feed();
  take();
  scanner.checkComplete();
  return tokens;
}

describe("the XML scanner", () => {
  it("equals a general parser, wherever the pieces are cut", () => {
    const known = (name?: string) => name && (NAMES.includes(name) ? name : "other");
    fc.assert(
      fc.property(sheet, fc.integer({ min: 1, max: 200 }), (xml, pieceBytes) => {
        const expected = parsed(xml).map((token) => ({ ...token, open: known(token.open), close: known(token.close) }));
        expect(scanned(xml, pieceBytes)).toEqual(expected);
      }),
      { numRuns: 200, seed: 1 },
    );
  });

  it.each([
    "",
    "text",
    "<a><c></a></c>",
    "<a></a></a>",
    "<a><c>",
    "<a></a",
    "<a><c r=1/></a>",
    "<a><c r/></a>",
    '<a><c r="1/></a>',
    '<a><c r="1"s="2"/></a>',
    "<a>< c/></a>",
    "<a>1 & 2</a>",
    "<a>&nbsp;</a>",
    "<a>&#xD800;&#0;</a>",
    "<a>&#1f;</a>",
    "<a><![CDATA[x</a>",
    "<a><!-- x</a>",
    '<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>',
  ])("refuses %j, as that does", (xml) => {
    expect(() => parsed(xml)).toThrow();
    for (const pieceBytes of [1, 99]) expect(() => scanned(xml, pieceBytes)).toThrow("damaged");
  });

  it("refuses bytes that are not UTF-8, and XML that is nested too deep", () => {
    expect(() => scanned(Buffer.from("<a>\xb6\xa9</a>", "latin1"), 3)).toThrow("damaged");
    expect(() => scanned("<a>".repeat(65) + "</a>".repeat(65), 99)).toThrow("damaged");
  });
});
