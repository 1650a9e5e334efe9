import type { Place } from "./syntax";

/** What is being typed at the caret: the start of a column's name, or of a value of `column`. */
export interface Completion extends Place {
  prefix: string;
  column?: string;
}

/** Looser than the parser, because the text is unfinished: a phrase need not be closed. */
const TOKEN = /(?:("(?:[^"\\]|\\.)*"|[^\s()":：-][^\s()":：]*)[:：](?:[<>]=?)?)?(?:"(?:[^"\\]|\\.)*"?|\(|[^\s()]*)/y;

const unquote = (text: string): string =>
  text.startsWith('"') ? text.replace(/^"|"$/g, "").replace(/\\(["\\])/g, "$1") : text;

export function completionAt(text: string, caret: number): Completion {
  const groups: Array<string | undefined> = [];
  for (let at = 0; at <= caret;) {
    const character = text.charAt(at);
    if (at < caret && /[\s)-]/.test(character)) {
      if (character === ")") groups.pop();
      at++;
      continue;
    }
    TOKEN.lastIndex = at;
    const [token = "", name] = TOKEN.exec(text) ?? [];
    const column = name === undefined ? groups.at(-1) : unquote(name);
    const start =
      at + (name === undefined ? 0 : /^[:：][<>]?=?/.exec(token.slice(name.length))![0].length + name.length);
    const end = at + token.length;
    if (text[start] === "(" && end <= caret) groups.push(column);
    else if (end >= caret && caret < start) return { start: at, end: start, prefix: unquote(text.slice(at, caret)) };
    else if (end >= caret) return { start, end, prefix: unquote(text.slice(start, caret)), column };
    at = end;
  }
  return { start: caret, end: caret, prefix: "", column: groups.at(-1) };
}
