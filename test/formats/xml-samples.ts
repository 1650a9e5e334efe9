// Generates a sheet's XML in the many ways that it can be spelled.
import fc from "fast-check";

export const oneOf = fc.constantFrom;
export const joined = (part: fc.Arbitrary<string>, maxLength = 4) =>
  fc.array(part, { maxLength }).map((all) => all.join(""));
export const WORDS = [
  "a",
  " ",
  "\t",
  "\n",
  "\r",
  "\r\n",
  '"',
  "'",
  ",",
  ">",
  "订",
  "é",
  "😀",
  "。",
  "\u3000",
  "\u00a0",
  "\ufeff",
  "\u2003",
];
export const ESCAPES = [
  "&amp;",
  "&lt;",
  "&gt;",
  "&quot;",
  "&apos;",
  "&#13;",
  "&#x8BA2;",
  "&#128512;",
  "&#x0041;",
  "_x0041_",
  "_x005F_x0041_",
  "_x",
];
const MARKUP = ["<![CDATA[<b>&amp;\r\n]]]>", "<![CDATA[]]>", "<!-- <c> -->", "<?page <v> ?>"];
const text = joined(oneOf(...WORDS, ...ESCAPES, ...MARKUP), 5);

/** An element in any of the ways that XML allows it to be written. */
export function element(
  name: string,
  attributes: Record<string, fc.Arbitrary<string | undefined>>,
  content: fc.Arbitrary<string>,
) {
  const space = oneOf("", "", " ", "\r\n\t");
  const others = { spans: oneOf(undefined, "1:3", "a>b/"), "x14ac:t": oneOf(undefined, "s") };
  const list = fc.record({ ...attributes, ...others }).chain((all) => {
    const given = Object.entries(all).filter(([, value]) => value !== undefined);
    return fc.shuffledSubarray(given, { minLength: given.length });
  });
  return fc
    .tuple(oneOf("", "", "x:"), list, oneOf('"', "'"), space, content, fc.boolean())
    .map(([prefix, given, quote, gap, inner, short]) => {
      const tag =
        prefix + name + given.map(([key, value]) => ` ${gap}${key}${gap}=${gap}${quote}${value}${quote}`).join("");
      return inner === "" && short ? `<${tag}${gap}/>` : `<${tag}${gap}>${inner}</${prefix}${name}${gap}>`;
    });
}

const run = element("t", { "xml:space": oneOf(undefined, "preserve") }, text);
export const richText = joined(
  fc.oneof(
    run,
    element(
      "r",
      {},
      run.map((t) => `<rPr><b/></rPr>${t}`),
    ),
    element("rPh", {}, run),
  ),
  3,
);
const NUMBERS = [
  "0",
  "-0",
  "007",
  "12.50",
  "1001.0",
  "1.0E7",
  "-3.25",
  " 4 ",
  ".5",
  "5.",
  "-",
  "0.30000000000000004",
  "46082.378472222219",
  "&#49;2",
];
const number = fc.oneof(
  oneOf(...NUMBERS),
  fc.double({ min: -1e17, max: 1e17 }).map(String),
  fc.integer({ min: 0, max: 99_999 }).map(String),
);
const value = (content: fc.Arbitrary<string>) =>
  fc.tuple(oneOf("", "", "<f>A1&lt;2</f>", "\n  "), element("v", {}, content)).map((parts) => parts.join(""));
const cellWith = (t: fc.Arbitrary<string | undefined>, content: fc.Arbitrary<string>) =>
  element("c", { r: oneOf(undefined, "@"), s: oneOf(undefined, "0", "1", "2", "3", "9"), t }, content);
const cell = fc.oneof(
  cellWith(oneOf(undefined, "n"), value(number)),
  cellWith(oneOf("s", "&#115;"), value(oneOf("0", "1", "2", " 1"))),
  cellWith(oneOf("str", "e", "d"), value(text)),
  cellWith(oneOf("b"), value(oneOf("0", "1", "true"))),
  cellWith(oneOf("inlineStr"), element("is", {}, richText)),
  cellWith(oneOf(undefined, "s"), oneOf("")),
);
/** References are filled in afterwards, and leave gaps. */
export const sheet = fc
  .array(element("row", { r: oneOf(undefined, "%") }, joined(cell, 5)), { maxLength: 4 })
  .map((rows) =>
    rows.map((row, n) => {
      let letter = 65;
      return row
        .replace("%", String(3 * n + 2))
        .replaceAll("@", () => `${letter++ - 65 ? "A" : ""}${"HHNTZ"[letter - 66]}1`);
    }),
  )
  .map((rows) => `\ufeff<?xml version="1.0"?>\r\n<worksheet><sheetData>${rows.join("\n")}</sheetData></worksheet>\n`);
