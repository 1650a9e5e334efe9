import type { Parts, TemplateLayout } from "./schema";
import { slotKind } from "./slot-kinds";

export interface KnownLayout extends TemplateLayout {
  /** A tail that fits almost any line, and so says nothing for the layout. It is tried last. */
  looseTail?: Parts;
}

/** `{name}` or `{name:kind}` is a slot. One that is named like a kind, such as `{time}`, is of that kind. */
function parts(text: string): Parts {
  return text
    .split(/(\{[\w:]+\}|\n)/)
    .filter(Boolean)
    .map((piece) => {
      const [, name, kind = name] = /^\{(\w+)(?::(\w+))?\}$/.exec(piece) ?? [];
      return name === undefined ? piece : { name, kind: slotKind(kind) };
    });
}

/** Without a `timeFormat`, the layout takes the one that the file shows. */
function layout(head: string, tails: string[], more: Partial<KnownLayout> = {}): KnownLayout {
  return { type: "template", head: parts(head), tails: tails.map(parts), ...more };
}

const afterTime = (...tails: string[]): KnownLayout => layout("{time}", tails);

function access(before: string): KnownLayout {
  const common = '"{request}" {status:digits} {bytes:digits}';
  const tails = [`${common} "{referrer}" "{user_agent}"{extra}`, `${common} {extra}`];
  return layout(`${before} {ident:word} {user} [{time}] `, tails, { timeFormat: "dd/MMM/yyyy:HH:mm:ss", dashes: true });
}

function syslog(head: string, timeFormat: string): KnownLayout {
  const tails = [" {host:word} {program:word}[{pid:digits}]: {message}", " {host:word} {program:word}: {message}"];
  return layout(head, tails, { timeFormat, looseTail: parts(" {host:word} {message}") });
}

const ISO = "yyyy-MM-dd'T'HH:mm:ss";
const ANDROID = " {pid:digits} {thread:digits} {level:letter} {tag}: {message}";
const SPRING = " {level} {pid:digits} --- ";

export const ACCESS = access("{client:word}");

export const ACCESS_LAYOUTS = [access("{host:word} {client:word}"), ACCESS];

export const BARE_TIME = parts("{time}");

/** Each line is a record, whatever it holds. */
export const PLAIN_LINES = layout("", ["{message}"]);

/** Of those that fit a file equally well, the first is taken. */
export const KNOWN_LAYOUTS: KnownLayout[] = [
  ...ACCESS_LAYOUTS,
  // nginx's errors
  afterTime(
    " [{level}] {pid:digits}#{thread:digits}: *{connection:digits} {message}",
    " [{level}] {pid:digits}#{thread:digits}: {message}",
  ),
  // Apache's errors, from 2.4 on and before
  layout(
    "[{time}]",
    [":tid {thread:digits}", ""].flatMap((thread) =>
      [" [client {client:word}]", ""].map(
        (client) => ` [{module:word}:{level:word}] [pid {pid:digits}${thread}]${client} {message}`,
      ),
    ),
  ),
  layout("[{time}]", [" [{level}] [client {client:word}] {message}", " [{level}] {message}"], {
    timeFormat: "EEE MMM dd HH:mm:ss yyyy",
  }),
  // MySQL from 8.0 on, then earlier versions and MariaDB
  afterTime(" {thread:digits} [{level:word}] [MY-{code:word}] [{subsystem:word}] {message}"),
  afterTime(" {thread:digits} [{level}] {message}"),
  // PostgreSQL
  afterTime(" [{pid:digits}] {level:word}: {message}"),
  // Spring Boot, with and without the application's name
  afterTime(`${SPRING}[{application}] [{thread}] {logger:word} : {message}`),
  afterTime(`${SPRING}[{thread}] {logger:word} : {message}`),
  // Spark and Hadoop's console, whose two-digit year is known to come first
  layout("{time}", [" {level} {logger:class}: {message}"], { timeFormat: "yy/MM/dd HH:mm:ss" }),
  // Log4j and Logback, as their manuals and the Apache projects set them up
  afterTime(
    " [{thread}] {level} {logger:word} - {message}",
    " [{thread}] {level} {logger:class}: {message}",
    " [{thread}] {level} {logger:class} : {message}",
  ),
  afterTime(
    " {level} [{thread}] {logger:word} - {message}",
    " {level} [{thread}] {logger:class}: {message}",
    " {level} [{thread}] {logger:class} : {message}",
  ),
  afterTime(" - {level} [{thread}] - {message}"),
  afterTime(" {pid:digits} {level} {logger:class}: {message}", " {pid:digits} {level} {logger:class} {message}"),
  afterTime(" {level} {logger:class}: {message}", " {level} {logger:word} - {message}"),
  // Tomcat
  layout("{time}", [" {level} [{thread}] {logger:class} {message}"], { timeFormat: "dd-MMM-yyyy HH:mm:ss" }),
  // java.util.logging
  afterTime(" {logger}\n{level}: {message}"),
  // Python's logging, and Loguru
  afterTime(" - {logger:word} - {level} - {message}"),
  afterTime(" - {level} - {logger:word} - {message}"),
  afterTime(" {logger:word} {level} {message}"),
  afterTime(":{level}:{logger:word}:{message}", " {level}:{logger:word}:{message}"),
  afterTime(" [{level}] {logger:class}: {message}"),
  afterTime(" | {level} | {logger:word} - {message}"),
  layout("{level}:{logger:word}:", ["{message}"]),
  // glog, with and without the year
  ...["MMdd HH:mm:ss", "yyyyMMdd HH:mm:ss"].map((timeFormat) =>
    layout("{level:letter}{time}", [" {thread:digits} {source:word}] {message}"], { timeFormat }),
  ),
  // Android's logcat, in the forms `threadtime` and `time`
  afterTime(ANDROID),
  afterTime(" {level:letter}/{tag}({pid:digits}): {message}"),
  // Windows' component servicing
  afterTime(", {level} {component:word} {message}"),
  // Android apps that write `20260301-9:5:0:12|component|pid|message`
  layout("{time}", ["|{component}|{pid:digits}|{message}"], { timeFormat: "yyyyMMdd-H:m:s:S" }),
  // Syslog, by RFC 3164 and RFC 5424
  syslog("{time}", "MMM d HH:mm:ss"),
  syslog("<{priority}>{time}", "MMM d HH:mm:ss"),
  syslog("{time}", ISO),
  syslog("<{priority}>{time}", ISO),
  layout(
    "<{priority}>1 {time}",
    [" {host:word} {program:word} {pid:word} {message_id:word} {data:structured} {message}"],
    { timeFormat: ISO, dashes: true },
  ),
];
