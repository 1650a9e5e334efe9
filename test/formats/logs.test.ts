import { gzipSync } from "node:zlib";
import { describe, expect, it, vi } from "vitest";
import { matchLines } from "@/lib/formats/log/match-lines";
import { handlerOf, openRecords } from "@/lib/formats/registry";
import { checkCases, gbk } from "./cases";
import { load, repeat } from "./load";

const name = "app.log";
const time = "2026-03-01T09:05:00Z";
const millis = "2026-03-01T09:05:00.123Z";
const UNMATCHED = "the line does not match the log's layout";

async function objectsOf(file: string | Buffer, read: object = {}) {
  const { names, rows, rejects, time } = await load(file, { name, read: { year: 2026, ...read } });
  expect(rejects).toEqual([]);
  return { time, rows: rows.map((row) => Object.fromEntries(names.map((name, index) => [name, row[index]]))) };
}

// prettier-ignore
const LINES: Record<string, [line: string, gives: object]> = {
  "combined access": ['10.0.0.1 - ann [01/Mar/2026:17:05:00 +0800] "GET /a?b=\\"1\\" HTTP/1.1" 200 7 "-" "Mozilla/5.0 (KHTML, like Gecko)" "10.1.1.1"', { time, client: "10.0.0.1", user: "ann", method: "GET", path: '/a?b=\\"1\\"', protocol: "HTTP/1.1", status: "200", bytes: "7", referrer: null, user_agent: "Mozilla/5.0 (KHTML, like Gecko)", extra: '"10.1.1.1"' }],
  "common access": ['::1 - - [01/Mar/2026:09:05:00 +0000] "\\x16\\x03" 400 -', { time, client: "::1", method: null, path: "\\x16\\x03", bytes: null }],
  "access with a host": ['a.test:80 10.0.0.1 - - [01/Mar/2026:09:05:00 +0000] "GET /a b" 200 1 "-" "-"', { host: "a.test:80", path: "/a b" }],
  "nginx errors": ["2026/03/01 09:05:00 [error] 7#8: *9 open() failed, client: ::1", { time, level: "error", pid: "7", connection: "9", message: "open() failed, client: ::1" }],
  "Apache errors": ["[Sun Mar 01 09:05:00.123000 2026] [core:error] [pid 7:tid 8] [client ::1:80] AH00126: bad", { time: millis, level: "error", module: "core", message: "AH00126: bad" }],
  "old Apache errors": ["[Sun Mar 01 09:05:00 2026] [notice] ready", { time, level: "notice", message: "ready" }],
  syslog: ["Mar  1 09:05:00 web1 sshd(pam_unix)[42]: session: opened", { time, host: "web1", program: "sshd(pam_unix)", pid: "42", message: "session: opened" }],
  "syslog with ISO times": ["2026-03-01T17:05:00.123+08:00 web1 kernel: up", { time: millis, program: "kernel", message: "up" }],
  "syslog by RFC 5424": ['<34>1 2026-03-01T09:05:00.123Z web1 su - ID47 [a b="]"][c] failed', { time: millis, level: "crit", facility: "auth", pid: null, data: '[a b="]"][c]', message: "failed" }],
  Logback: ["2026-03-01 09:05:00,123 [pool 1] INFO  com.shop.App - a - b", { time: millis, level: "INFO", thread: "pool 1", logger: "com.shop.App", message: "a - b" }],
  "Spring Boot": ["2026-03-01 09:05:00.123  INFO 12 --- [           main] c.s.App      : Started", { time: millis, thread: "main", logger: "c.s.App", message: "Started" }],
  "Spring Boot 3": ["2026-03-01T09:05:00.123Z  WARN 12 --- [shop] [  main] c.s.App   : Slow", { application: "shop", thread: "main", message: "Slow" }],
  "level before thread": ["2026-03-01 09:05:00,123 INFO [IPC handler 3] org.shop.Job: done: 1", { thread: "IPC handler 3", message: "done: 1" }],
  "brackets in the thread": ["2026-03-01 09:05:00,123 - WARN  [Peer[id=1]/0:Vote@7] - late", { level: "WARN", thread: "Peer[id=1]/0:Vote@7", message: "late" }],
  "a short year": ["26/03/01 09:05:00 INFO store.Blocks: found", { time, logger: "store.Blocks", message: "found" }],
  "digits alone": ["260301 090500 14 INFO dfs.Node$Reply: ended", { time, level: "INFO", message: "ended" }],
  "java.util.logging": ["Mar 01, 2026 9:05:00 PM com.shop.App main\nSEVERE: failed", { time: "2026-03-01T21:05:00Z", level: "SEVERE", message: "failed" }],
  Python: ["2026-03-01 09:05:00,123 - shop.pay - WARNING - slow", { time: millis, logger: "shop.pay", level: "WARNING", message: "slow" }],
  glog: ["E0301 09:05:00.123000    17 pay.go:12] failed", { time: millis, level: "E", source: "pay.go:12", message: "failed" }],
  logfmt: ['ts=2026-03-01T09:05:00Z level=info msg="a \\"b\\"" user=7 stray', { time, level: "info", message: 'a "b" stray', user: "7" }],
  MySQL: ["2026-03-01T09:05:00.123000Z 0 [System] [MY-010116] [Server] starting", { time: millis, level: "System", subsystem: "Server", message: "starting" }],
  MariaDB: ["2026-03-01  9:05:00 0 [Note] InnoDB: ready", { time, level: "Note", message: "InnoDB: ready" }],
  Android: ["03-01 09:05:00.123  170  239 D Window Manager: shown: 1", { time: millis, level: "D", tag: "Window Manager", message: "shown: 1" }],
  "Windows servicing": ["2026-03-01 09:05:00, Info                  CBS    Loaded", { time, level: "Info", message: "Loaded" }],
  "unpadded milliseconds": ["20260301-9:5:0:12|Steps|300|counted 3", { time: "2026-03-01T09:05:00.012Z", message: "counted 3" }],
  "java.util.logging in Chinese": ["3月 01, 2026 9:05:00 下午 a.B run\n警告: slow", { time: "2026-03-01T21:05:00Z", level: "警告", logger: "a.B run", message: "slow" }],
  "the same from Java 8": ["三月 01, 2026 9:05:00 上午 a.B run\n信息: up", { time, level: "信息", message: "up" }],
  "Tomcat in Chinese": ["01-Mar-2026 09:05:00.123 严重 [main] org.a.B.run 失败", { time: millis, level: "严重", thread: "main", message: "失败" }],
  "Spring Boot in colours": ["\x1b[2m2026-03-01 09:05:00.123\x1b[0;39m \x1b[32m INFO\x1b[0;39m \x1b[35m7\x1b[0;39m --- [main] \x1b[36ma.B\x1b[m : up\n\tat a", { time: millis, level: "INFO", logger: "a.B", message: "up\n\tat a" }],
  "a level after the time": ["[2026-03-01 09:05:00] [WARN] low disk", { time, level: "WARN", message: "low disk" }],
  "a level before the time": ["[INFO ] 2026-03-01 09:05:00 ready", { time, level: "INFO", message: "ready" }],
  "a word that is no level": ["2026/03/01 09:05:00 Error reading a file", { time, level: null, message: "Error reading a file" }],
  "a file's name first": ["api.log.2026-02-28_13:53:08 2026-03-01 09:05:00.123 25 INFO api.server [-] up", { time: millis, level: "INFO", prefix: "api.log.2026-02-28_13:53:08" }],
  "seconds from 1970": ["- 1772355900 2026.03.01 R02 2026-03-01-01.05.00.675872 RAS KERNEL FATAL parity", { time, level: "FATAL" }],
  "seconds further in": ["134 node-2 unix.hw changed 1772355900 1 State change", { time, prefix: "134 node-2 unix.hw changed", message: "1 State change" }],
  "month and day in brackets": ["[03.01 09:05:00] chrome.exe - a.test:443 open", { time, message: "chrome.exe - a.test:443 open" }],
};

// prettier-ignore
const PATTERNS: Record<string, [pattern: string, line: string, gives: object]> = {
  nginx: [`log_format timed '$remote_addr [$time_local] "$request" '\n '$status rt=$request_time';`, '::1 [01/Mar/2026:09:05:00 +0000] "GET /a HTTP/1.1" 200 rt=0.5', { time, client: "::1", path: "/a", request_time: "0.5" }],
  Logback: ["<pattern>%d{dd.MM.yy HH:mm:ss.SSS} %highlight(%-5level) [%X{user}] %logger{36}:%L - %msg%n</pattern>", "01.03.26 09:05:00.123 INFO  [ann] a.B:7 - hi", { time: millis, level: "INFO", user: "ann", line: "7", message: "hi" }],
  Log4j: ["log4j.appender.a.layout.ConversionPattern=[%5p] %d{ISO8601}{GMT+8} %m (%c)%n", "[ WARN] 2026-03-01 17:05:00,123 hi (a.B)", { time: millis, level: "WARN", logger: "a.B", message: "hi" }],
  "Log4j 2": ["%d{ISO8601} %-5p [%t] %m%n", "2026-03-01T09:05:00,123 WARN  [main] hi", { time: millis, level: "WARN", message: "hi" }],
  "a space at the end": ["%d %p %c - %msg %n", "2026-03-01 09:05:00,123 WARN a.B - low disk ", { logger: "a.B", message: "low disk " }],
  "in colours": ["%d [%thread] %highlight(%-5level) %cyan(%logger) - %msg%n", "2026-03-01 09:05:00,123 [a] \x1b[34mINFO \x1b[0;39m \x1b[36ma.B\x1b[0;39m - hi", { level: "INFO", logger: "a.B", message: "hi" }],
  Python: ["%(levelname)-8s|%(asctime)s|%(name)s|%(message)s", "INFO    |2026-03-01 09:05:00,123|a|b|c", { time: millis, message: "b|c" }],
  "an expression": ["^(?P<time>\\S+) (?<message>.*) by (?<who>\\S+)$", `${time} 付款 by 王`, { time, who: "王", message: "付款" }],
};

describe("a log's layout", () => {
  it.each(Object.entries(LINES))("is recognised: %s", async (_, [line, gives]) => {
    expect(await objectsOf(`${line}\n`.repeat(3))).toMatchObject({ time: "time", rows: [gives, gives, gives] });
    expect((await load(line, { name: "stdin", read: { year: 2026 } })).time).toBe("time");
  });

  it.each(Object.entries(PATTERNS))("is given: %s", async (_, [pattern, line, gives]) => {
    expect((await objectsOf(`${line}\n${line}\n`, { pattern })).rows).toMatchObject([gives, gives]);
  });

  it("shows where a pattern matches", () => {
    const ranges = [
      { name: "level", start: 2, end: 6 },
      { name: "message", start: 7, end: 9 },
    ];
    for (const pattern of ["级 %p %m", "级 (?<level>\\w+) (?<message>.*)"])
      expect(matchLines(pattern, ["级 INFO hi", "no"])).toEqual([ranges, null]);
  });

  it("shows that between colours too", () => {
    const line = "\x1b[34mINFO\x1b[m 订单 ok";
    const parts = matchLines("%highlight(%level) %msg", [line])[0]!.map(({ start, end }) => line.slice(start, end));
    expect(parts).toEqual(["\x1b[34mINFO", "订单 ok"]);
  });

  it("takes the latest year that puts no record in the future", async () => {
    vi.useFakeTimers({ now: new Date("2027-02-01"), toFake: ["Date"] });
    const file = `${repeat(3000, () => `Jan  5 00:00:00 h p[1]: ${"a".repeat(100)}\n`)}Mar  1 00:00:00 h p: b\n`;
    const { rows, warnings } = await load(file, { name }).finally(() => vi.useRealTimers());
    expect([rows[0]![0], warnings]).toEqual(["2026-01-05T00:00:00Z", ["YEAR_ASSUMED"]]);
  });

  it("gives a corrected reject back cell by cell", async () => {
    const { plan, rejects } = await load("2026-03-01 09:05:00 INFO a\n2026-02-30 09:05:00 INFO b\n c\n", {
      name,
      definition: { time: "time" },
    });
    const handler = handlerOf(plan.reading.format);
    const format = handler.replayFormat(plan.reading.format, {});
    const split = handler.splitRecord(format, rejects[0]!.text!);
    const text = handler.replayText(format, handler.joinRecord(format, { ...split, cells: split.cells.with(0, time) }));
    const records = openRecords(format, { bytes: Buffer.from(`2026-03-01 09:05:00 a\n b\n\n${text}\n`), firstRow: 1 });
    expect([records.next(), records.next(), records.row, records.firstCells(3).cells]).toEqual([
      true,
      true,
      3,
      [time, "INFO", "b\n c"],
    ]);
    expect(handler.replayText(format, "no record")).toBeUndefined();
  });
});

const trace =
  "banner\n2026-03-01 09:05:00 ERROR 支付失败，请稍后重试\nTraceback:\n\n  at 2026-03-01 09:05:00\n\n2026-03-01 09:05:00 INFO\n";
const traced = {
  rows: [
    [time, null, "banner"],
    [time, "ERROR", "支付失败，请稍后重试\nTraceback:\n\n  at 2026-03-01 09:05:00"],
    [time, "INFO", null],
  ],
  rowNumbers: [1, 2, 7],
  skippedLines: 1,
};
const syslog = (...days: string[]) => days.map((day) => `${day} 00:00:00 h p: m\n`).join("");
const syslogRows = (...days: string[]) => days.map((day) => [`${day}T00:00:00Z`, "h", "p", null, "m"]);

// prettier-ignore
describe("logs", () => checkCases({
  "no line is lost": { name, file: trace, gives: traced },
  "with CRLF": { name, file: trace.replaceAll("\n", "\r\n"), gives: traced },
  "in GBK and gzip": { name, file: gzipSync(gbk(trace)), gives: traced },
  "in UTF-16": { name, file: Buffer.from(`\ufeff${trace}`, "utf16le"), gives: traced },
  "years turn, and a late record stays behind": {
    name, read: { year: 2024 }, chunkBytes: 1, file: syslog("Dec 31", "Jan  1", "Dec 31", "Jul  1", "Dec  1", "Jan  2"),
    gives: { warnings: [], rows: syslogRows("2024-12-31", "2025-01-01", "2024-12-31", "2025-07-01", "2025-12-01", "2026-01-02") } },
  "W3C fields change": {
    name, chunkBytes: 1, definition: { zone: "Asia/Shanghai" }, rejects: [[6, UNMATCHED]],
    file: '#Fields: date time a\n2026-03-01 09:05:00 x\n#Fields: time b a\n#Date: 2026-03-01 00:00:00\n09:05:00 "y z" -\n09:05:00 cut\n',
    gives: { names: ["time", "a", "b"], rows: [["2026-03-01T17:05:00+08:00", "x", null], ["2026-03-01T17:05:00+08:00", null, "y z"]], skippedLines: 3 } },
  "logfmt brings a key late": { name, file: `${repeat(11_000, () => `time=${time} level=info msg=a\n`)}time=${time} n=1\n`, gives: { names: ["time", "level", "message", "n"] } },
  "Python's default has no time": { name, file: "ERROR:root:failed\nValueError: x\nINFO:a.b:ok\n", gives: { rows: [["ERROR", "root", "failed\nValueError: x"], ["INFO", "a.b", "ok"]] } },
  "a stray line in an access log": { name, file: `${LINES["common access"]![0]}\nstray\n`, rejects: [[2, UNMATCHED]] },
  "a table with a header": { name, file: "at,n\n2026-03-01 09:05:00,123 Main St\n", gives: { names: ["at", "n"] } },
  "a table without one": { name, file: "2026-03-01 09:05:00,123\n2026-03-01 09:05:01,456\n", gives: { names: ["column_1", "column_2"] } },
  "a table of tabs and levels": { name: "stdin", file: "2026-03-01 09:05:00\tINFO\ta b\n2026-03-01 09:05:00\tWARN\tc\n", gives: { names: ["column_1", "column_2", "column_3"] } },
  "commas and a stack trace": { name, file: "2026-03-01 09:05:00,123,ERROR,failed\nTraceback:\n", gives: { rows: [[millis, "ERROR", "failed\nTraceback:"]] } },
  "a two-digit year is read as in a table": { name, file: "03/01/26 09:05:00 a\n03/15/26 09:05:00 b\n", gives: { rows: [[time, null, "a"], ["2026-03-15T09:05:00Z", null, "b"]] } },
  "columns of spaces ask": { name: "a.txt", file: "A1ann   12.50\nA2bo     8.00\n", fails: ["FILE_UNSTRUCTURED", /--widths/] },
  "short lines of one length ask": { name: "a.txt", file: "A001 Ann 12.50\nA002 Bob 18.00\n", fails: ["FILE_UNSTRUCTURED"] },
  "so do columns that touch": { name: "a.dat", file: gbk("A001王小明0001250\nA002Robert0000800\n"), fails: ["FILE_UNSTRUCTURED"] },
  "and narrow columns under a header": { name: "a.txt", file: "id name\n01 ann\n02 bob\n", fails: ["FILE_UNSTRUCTURED"] },
  "a column of names": { name: "a.txt", file: "full name\nJohn Smith\nMary Jones\n", gives: { names: ["full name"] } },
  "a column of codes": { name: "a.txt", file: "order id\nAB 12345678\nAB 12345679\n", gives: { names: ["order id"] } },
  "a column of times without a header": { name: "a.txt", file: `${time}\n${time}\n`, gives: { rows: [[time], [time]] } },
  "a column of times": { name: "a.txt", file: "at\n2026-03-01 09:05:00\n", gives: { names: ["at"] } },
  "text without structure asks": { name: "a.txt", file: "it was a dark night\nand the rain fell, and fell\nuntil the day came up\n", fails: ["FILE_UNSTRUCTURED", /--pattern/] },
  "and can be taken line by line": { name, read: { format: "log" }, file: "a b\n c\n", gives: { rows: [["a b"], [" c"]] } },
  "an expression that would take minutes": { name, read: { pattern: "(?<a>(.?){450})[xy]z" }, file: `${"ax".repeat(50)}z\n`, fails: ["PATTERN_INVALID", /too many ways/] },
  "an expression that would backtrack": { name, read: { pattern: "^(?<a>(a+)+)$" }, file: `a\n${"a".repeat(5000)}b\n`, rejects: [[2, UNMATCHED]] },
  "a lookahead": { name, read: { pattern: "(?<a>x(?=y))" }, file: "xy\n", fails: ["PATTERN_INVALID", /lookarounds/] },
  "a pattern without names": { name, read: { pattern: "(\\d+)" }, file: "1\n", fails: ["PATTERN_INVALID", /names no column/] },
  "a pattern for another log": { name, read: { pattern: "%d %m" }, file: "x y\n", fails: ["PATTERN_UNMATCHED"] },
}));

describe("damaged logs", () => {
  const samples = [
    ...Object.values(LINES).map(([line]) => ({ line, pattern: undefined })),
    ...Object.values(PATTERNS).map(([pattern, line]) => ({ line, pattern })),
    { line: '2026-03-01 09:05:00 "a b" -', pattern: undefined, top: "#Fields: date time a b\n" },
  ];
  const NOISE = ["\n", "\r\n", "\r", "\n\n", " ", "\t", '"', "\\", "[", "]", "-", "=", ":", "9", "中", "#", "\x1b[m"];

  it.each(samples.map((sample, index) => [index, sample] as const))(
    "lose no line, and read alike in any chunks: %i",
    async (index, sample) => {
      let seed = index + 1 + Number(process.env.FUZZ_SEED ?? 0);
      const below = (limit: number) => (seed = (seed * 48_271) % 2_147_483_647) % limit;
      const damage = (line: string) => {
        const at = below(line.length);
        return line.slice(0, at) + NOISE[below(NOISE.length)] + line.slice(at + below(2) * below(line.length));
      };
      const { line, pattern } = sample;
      const file =
        ("top" in sample ? sample.top : "") +
        `${line}\n`.repeat(10) +
        repeat(60, () => `${below(4) ? damage(damage(line)) : line}\n`);
      const read = { format: "log", year: 2026, pattern };
      const outcome = (chunkBytes?: number) =>
        load(file, { name, read, chunkBytes }).then(({ rows, rowNumbers, rejects, skippedLines, plan }) => ({
          rows,
          rowNumbers,
          rejects,
          skippedLines,
          format: plan.reading.format,
        }));
      const whole = await outcome();
      expect(await outcome(200 + below(900))).toEqual(whole);
      const records = openRecords(whole.format, { bytes: Buffer.from(file), firstRow: 1 });
      let lines = 0;
      while (records.next()) lines += records.text().split(/\r\n|\r|\n/).length;
      expect(lines + whole.skippedLines).toBe(file.split(/\r\n|\r|\n/).length - 1);
    },
  );
});
