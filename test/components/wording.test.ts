import fs from "node:fs";
import { describe, expect, it } from "vitest";
import { parseAst } from "vitest/node";
import { remedyNames } from "@/lib/core/remedies";
import { packagePath } from "@/lib/runtime/package-path";
import { messagesOf } from "./messages";

/** What only a command or a starting server prints. No screen shows it. */
const FOR_A_TERMINAL = /^lib\/(features\/admin\/(errors|doctor\/.*)|runtime\/(installation|settings|log))\.ts$/;

/** These hold words that are looked for in files. */
const NOT_MESSAGES = ["lib/formats/csv/totals.ts", "lib/formats/log/find-time.ts"];

/** Names that Chinese uses as they are. Words in capitals, such as SQL or DATABASE_URL, need no entry. */
const NAMES = `Millrace MySQL MariaDB InnoDB DuckDB Redis Excel Office LibreOffice nginx Logback Log4j Python Slack
  Webhook Pure-FTPd cron gzip zip bzip2 GiB MiB Shift Enter Ctrl`.split(/\s+/);

/** What a person types or finds exactly so, in a file, a filter or a server's settings. */
const LITERALS = [
  /\b\w+:\/\/[!-~…]*/g,
  /[\w*]*\.(csv|xlsx?|log|CTL|key)\b/g,
  /\b(yyyy|dd)[-/][-/\w]+( HH:mm(:ss)?)?/g,
  /\{\w+\}|\{"[^}]*\}|\(\?<\w+>/g,
  /\b[a-z]*_\w*|:import\b/g,
  /\b(utf-8|gb18030|big5|windows-\d+|true|false|null)\b/g,
  /JSON Lines|Asia\/Shanghai|Authorization: Bearer|Upload-Length|li@example\.com/g,
];

/** Examples and syntax that stand in one message each. */
const EXAMPLES = [
  "amount < 0",
  "left()",
  "day:>=",
  "path:/api/*",
  "location.city",
  "status: 1",
  "info: NO_DATA",
  "ip={value}&lang=zh",
  "count，或 distinct、sum、avg、min、max、median、p90、p95、p99 加列名，如 sum:amount",
  "/api/openapi.json",
  "?ssl=true",
  "?ssl=unverified",
  "?allowPublicKeyRetrieval=true",
  "LimitRecursion",
  "sslca",
  "Host 请求头",
  '"at"',
  '"value"',
  "“value”",
  "“message”",
  "“key”、“token”",
  "应写作 mm",
  "database.table",
];

const KEYS = /"(columns|from|format|time|key|when|table|ignore|writable|password|passphrase|certificate)"/;
const JARGON = /\b(mend(s|ed|ing)?|go(es)? on|go ahead|set aside|afresh|anew|for good)\b/i;

function faultsOf(message: string): string[] {
  const bare = EXAMPLES.reduce((text, example) => text.replaceAll(example, " "), message);
  const text = LITERALS.reduce((rest, literal) => rest.replace(literal, " "), bare);
  const words = (text.match(/[A-Za-z][\w-]+/g) ?? []).filter((word) => !NAMES.includes(word) && /[a-z]/.test(word));
  const faults = {
    flag: /(?<![-\w])--[a-z]/.test(message),
    command: /\bmillrace [a-z]/.test(message),
    path: /\b[a-z]+\.[a-z]{2}/.test(text),
    key: KEYS.test(text) || words.some((word) => /^[a-z]+[A-Z]/.test(word)),
    jargon: JARGON.test(text),
    English: /\p{Script=Han}/u.test(text) && words.length > 0,
    // These hold one of our own English words, such as "integer" or "queued".
    untranslated: /\p{Script=Han}/u.test(text) && /\{(type|state|role|statistic|setting)\}/.test(message),
  };
  return Object.entries(faults).flatMap(([fault, found]) => (found ? [fault] : []));
}

/** Each `en` text and each text with Chinese in it. `${file.name}` becomes `{name}`, and any other expression `{x}`. */
function textsIn(node: any, inEnglish = false): string[] {
  if (typeof node !== "object" || node === null) return [];
  const isEnglish = inEnglish || (node.key ?? node.id)?.name === "en";
  const text =
    node.type === "TemplateLiteral"
      ? node.quasis
          .map((part: any, i: number) => {
            const value = node.expressions[i];
            return part.value.cooked + (value ? `{${value.name ?? value.property?.name ?? "x"}}` : "");
          })
          .join("")
      : node.type === "Literal" && node.value;
  const inner = Object.values(node).flatMap((child) => textsIn(child, isEnglish));
  return typeof text === "string" && (isEnglish || /[，。：]|\p{Script=Han}/u.test(text)) ? [text, ...inner] : inner;
}

const textsOfSource = (source: string) => textsIn(parseAst(source, { lang: "ts" }));

/** The text of an ICU message, without its arguments, selectors and tags. */
const withoutSyntax = (message: string) =>
  message.replace(/\{\w+(, \w+)?\}/g, "0").replace(/\{\w+, \w+,|(?<=[,}]\s*)=?\w+ \{|<\/?\w+>|\}/g, " ");

const report = (place: string, text: string) => faultsOf(text).map((fault) => `${place}: ${fault} in ${text}`);

describe("what a screen says", () => {
  it.each(["en", "zh-CN"])("is plain in the screens' messages in %s", (locale) => {
    expect(messagesOf(locale).flatMap(([key, message]) => report(key, withoutSyntax(message)))).toEqual([]);
  });

  it("is plain in every error, warning and reason", () => {
    const files = ["lib", "jobs", "server/api"]
      .flatMap((folder) => fs.readdirSync(packagePath(folder), { recursive: true }).map((file) => `${folder}/${file}`))
      .filter((file) => file.endsWith(".ts") && !FOR_A_TERMINAL.test(file) && !NOT_MESSAGES.includes(file));
    const texts = files.flatMap((file) =>
      textsOfSource(fs.readFileSync(packagePath(file), "utf8")).map((text) => [file, text] as const),
    );
    expect(texts.length).toBeGreaterThan(600);
    expect(texts.flatMap(([file, text]) => report(file, text))).toEqual([]);
  });

  it("has a label for each remedy", () => {
    const labelled = messagesOf("en").flatMap(([key]) => /^remedies\.(.*)/.exec(key)?.[1]?.replaceAll("_", ".") ?? []);
    expect(labelled.sort()).toEqual([...remedyNames].sort());
  });

  it.each([
    ['({ en: "Allow them with --max-rejects." })', ["flag"]],
    ['({ en: `"millrace dataset list" shows ${them}.` })', ["command"]],
    ['({ en: "definition.url: Invalid input" })', ["path"]],
    ["({ en: 'Change \"otherColumns\".' })", ["key"]],
    ["({ en: 'Set its \"time\".' })", ["key"]],
    ['({ en: "Mend the file." })', ["jargon"]],
    ['({ zh: "请选择 replace 或 skip。" })', ["English"]],
    ["({ zh: `该列的类型是 ${column.type}。` })", ["untranslated"]],
    ["({ zh: `请把 ${file} 另存为 .xlsx 或 CSV。` })", []],
  ])("finds in %s the faults %j", (source, faults) => {
    expect(textsOfSource(source).flatMap(faultsOf)).toEqual(faults);
  });

  it("finds English inside a choice of an ICU message", () => {
    expect(faultsOf(withoutSyntax("{rows, plural, =0 {} other {共 # rows}}"))).toEqual(["English"]);
    expect(faultsOf(withoutSyntax("{rows, plural, =0 {} other {共 # 行}}"))).toEqual([]);
  });
});
