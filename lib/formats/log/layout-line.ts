import { badPattern } from "./errors";
import type { Parts, Slot, TemplateLayout } from "./schema";
import { EPOCH, ISO_8601 } from "./time-scanner";

const ISO = "yyyy-MM-dd HH:mm:ss";
const ISO_WITH_T = "yyyy-MM-dd'T'HH:mm:ss";

/** A variable of a layout line. Only a time has a format. */
type Variable = Slot & Pick<TemplateLayout, "timeFormat" | "offset">;
type Piece = string | Variable;

/** Each line lists a field's name, and then the logger's words for it. */
function byAlias(lines: string[]): Map<string, string> {
  return new Map(
    lines
      .map((line) => line.split(" "))
      .flatMap(([name, ...aliases]) => aliases.map((alias) => [alias, name!] as const)),
  );
}

const NGINX_NAMES = byAlias([
  "client remote_addr",
  "user remote_user",
  "bytes body_bytes_sent",
  "referrer http_referer",
  "user_agent http_user_agent",
  "method request_method",
  "path request_uri",
  "protocol server_protocol",
]);
const NGINX_TIMES = new Map([
  ["time_local", "dd/MMM/yyyy:HH:mm:ss"],
  ["time_iso8601", ISO_WITH_T],
  ["msec", EPOCH],
]);
const JAVA_NAMES = byAlias([
  "time d date",
  "level p le level",
  "thread t tn thread threadName",
  "logger c lo logger",
  "message m msg message",
  "class C class",
  "method M method",
  "line L line",
  "file F file",
  "location l location",
  "elapsed r relative",
  "pid pid processId",
  "thread_id T tid threadId",
  "context X mdc MDC x NDC cn contextName",
  "marker marker",
]);
/** The line end, and the stack trace that follows it. */
const JAVA_ENDINGS = /^(n|ex|exception|throwable|[xrw]Ex|[xr]Exception|[xr]Throwable|nopex)$/;
const JAVA_TIMES = new Map([
  ["", ISO],
  ["DEFAULT", ISO],
  ["ISO8601", ISO_8601],
  ["ISO8601_BASIC", "yyyyMMdd'T'HHmmss"],
  ["ABSOLUTE", "HH:mm:ss"],
  ["DATE", "dd MMM yyyy HH:mm:ss"],
  ["COMPACT", "yyyyMMddHHmmssSSS"],
  ["UNIX", EPOCH],
  ["UNIX_MILLIS", EPOCH],
]);
const PYTHON_NAMES = byAlias([
  "level levelname",
  "logger name",
  "line lineno",
  "pid process",
  "thread threadName",
  "file filename",
]);

const isBlankText = (piece: Piece | undefined): boolean => typeof piece === "string" && piece.trim() === "";
const text = (name: string): Variable => ({ name, kind: "text" });
const time = (timeFormat: string, offset?: string): Variable => ({ name: "time", kind: "time", timeFormat, offset });

/** The line's literals, and what `read` makes of each match of `variables`. */
function divide(line: string, variables: RegExp, read: (match: RegExpExecArray) => Piece): Piece[] {
  let at = 0;
  const pieces = [...line.matchAll(variables)].flatMap((match) => {
    const literal = line.slice(at, match.index);
    at = match.index + match[0].length;
    return [literal, read(match)];
  });
  return [...pieces, line.slice(at)].filter((piece) => piece !== "");
}

function nginxPieces(line: string): Piece[] {
  const quoted = /^(log_format\s|')/.test(line) ? [...line.matchAll(/'([^']*)'|"((?:[^"\\]|\\.)*)"/g)] : [];
  const format = quoted.length > 0 ? quoted.map((match) => match[1] ?? match[2]).join("") : line;
  return divide(format.replaceAll("\\t", "\t").replaceAll('\\"', '"'), /\$(?:\{(\w+)\}|(\w+))/g, (match) => {
    const name = match[1] ?? match[2]!;
    if (NGINX_TIMES.has(name)) return time(NGINX_TIMES.get(name)!);
    return name === "request" ? { name, kind: "request" } : text(NGINX_NAMES.get(name) ?? name);
  });
}

function javaTime(options: string): Variable {
  const [, format = "", zone = ""] =
    /^\{"?(.*?)"?(?:(?:\}\{|, *)((?:UTC|GMT)[-+\d:]*|\w+\/\w+))?\}$/.exec(options) ?? [];
  const written =
    JAVA_TIMES.get(format.replace(/_(MICROS|NANOS|PERIOD)/g, "")) ??
    (format.startsWith("ISO8601") ? ISO_WITH_T : format);
  return time(written, /^(UTC|GMT)/.test(zone) ? ` ${zone}` : undefined);
}

function javaPieces(line: string): Piece[] {
  const setting =
    /<pattern>(.*)<\/pattern>/is.exec(line) ??
    /pattern="([^"]*)"/i.exec(line) ??
    /^[\w.]*pattern[\w.]*\s*[=:]\s*(.*)/is.exec(line);
  const format = (setting?.[1] ?? line)
    .trim()
    .replace(/\$\{PID[^}]*\}/g, "%pid")
    .replace(/\$\{\w+:-((?:[^{}]|\{[^}]*\})*)\}/g, "$1")
    .replace(
      /%(?:clr|highlight|(?:bold)?(?:red|green|yellow|blue|magenta|cyan|white|gray))\(([^()]*)\)(?:\{\w+\})?/gi,
      "$1",
    )
    .replace(/%(?:highlight|style)\{((?:[^{}]|\{[^}]*\})*)\}(?:\{[^}]*\})?/g, "$1")
    .replace(/\\([()])/g, "$1")
    .replaceAll("\\t", "\t");
  return divide(format, /%%|%-?\d*(?:\.-?\d+)?([a-zA-Z]+)((?:\{[^}]*\})*)/g, ([, word, options = ""]) => {
    if (word === undefined) return "%";
    if (JAVA_ENDINGS.test(word)) return "";
    const name = JAVA_NAMES.get(word);
    if (name === undefined) throw badPattern({ en: `has the unknown part "%${word}"`, zh: `含有无法识别的“%${word}”` });
    if (name === "time") return javaTime(options);
    return text(name === "context" ? (/\w+/.exec(options)?.[0] ?? name) : name);
  });
}

function pythonPieces(line: string): Piece[] {
  return divide(line.replace(/^(["'])(.*)\1$/, "$2"), /%\((\w+)\)[-\d.]*[sdf]/g, ([, name]) =>
    name === "asctime" ? time(ISO) : text(PYTHON_NAMES.get(name!) ?? name!),
  );
}

/** The layout that a line from the settings of nginx, Logback, Log4j or Python describes. */
export function layoutOfLine(pattern: string): TemplateLayout {
  const line = pattern.trim();
  const isJava = /%-?[\d.]*[a-zA-Z]/.test(line);
  const isPython = /%\(\w+\)/.test(line);
  const pieces = (isPython ? pythonPieces : isJava ? javaPieces : nginxPieces)(line);
  // In `%msg %n`, a space that counted would end the message at its first word.
  while (isBlankText(pieces.at(-1))) pieces.pop();
  const variables = pieces.filter((piece) => typeof piece !== "string");
  if (variables.length === 0) throw badPattern({ en: "names no column", zh: "没有指定任何列" });
  const first = variables.find(({ kind }) => kind === "time");
  const counts = new Map<string, number>();
  const parts: Parts = pieces.map((piece, index) => {
    if (typeof piece === "string") return piece;
    const next = pieces[index + 1];
    const count = (counts.get(piece.name) ?? 0) + 1;
    counts.set(piece.name, count);
    // Without a time, it is the level that tells a record from the lines of a stack trace.
    const isLevel = piece.name === "level" && (first === undefined || typeof next === "object" || index === 0);
    const kind = isLevel ? "level" : count > 1 ? "text" : piece.kind;
    if (kind === "text" && typeof next === "object")
      throw badPattern({
        en: `has nothing between "${piece.name}" and "${next.name}"`,
        zh: `的“${piece.name}”与“${next.name}”之间没有分隔符`,
      });
    return { name: count > 1 ? `${piece.name}_${count}` : piece.name, kind };
  });
  const last = first ?? variables.findLast(({ name }) => name !== "message");
  let headLength = last ? pieces.indexOf(last) + 1 : 0;
  while (typeof parts[headLength] === "string") headLength++;
  const { timeFormat, offset } = first ?? {};
  return {
    type: "template",
    head: parts.slice(0, headLength),
    tails: [parts.slice(headLength)],
    timeFormat,
    offset,
    dashes: !isJava && !isPython,
  };
}
