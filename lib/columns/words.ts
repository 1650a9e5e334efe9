const PLACEHOLDERS = new Set(
  ["na", "n/a", "n.a.", "#n/a", "<na>", "null", "(null)", "\\n", "nan", "nat", "none", "nil", "无", "空"]
    .concat(["-", "--", "---", "–", "—", "——", "/"])
    .concat(["0000-00-00", "0000-00-00 00:00:00", "00.00.0000", "00/00/0000"]),
);
const LONGEST_WORD = 19;

const TRUE = new Set(["true", "t", "yes", "y", "1", "是", "wahr", "vrai", "verdadero"]);
const FALSE = new Set(["false", "f", "no", "n", "0", "否", "falsch", "faux", "falso"]);

function wordOf(bytes: Buffer, start: number, end: number): string {
  return end - start > LONGEST_WORD ? "?" : bytes.toString("utf8", start, end).toLowerCase();
}

/** A way to write "nothing". It counts only outside text columns, where NA may be Namibia. */
export function isPlaceholder(bytes: Buffer, start: number, end: number): boolean {
  return PLACEHOLDERS.has(wordOf(bytes, start, end));
}

/** `true` or `false` in any letter case: the only spellings from which a boolean is guessed. */
export function plainBoolean(bytes: Buffer, start: number, end: number): boolean | undefined {
  const word = end - start === 4 ? "true" : "false";
  if (end - start !== word.length) return undefined;
  for (let i = 0; i < word.length; i++) if ((bytes[start + i]! | 32) !== word.charCodeAt(i)) return undefined;
  return word === "true";
}

export function spelledBoolean(bytes: Buffer, start: number, end: number): boolean | undefined {
  const word = wordOf(bytes, start, end);
  return TRUE.has(word) ? true : FALSE.has(word) ? false : undefined;
}
