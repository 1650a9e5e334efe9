import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import fs from "node:fs";
import { promisify } from "node:util";
import { seededRandom } from "@/lib/features/admin/demo/requests";
import { writeLogs } from "./data";
import { compare, heading, mediansInTurns, report, seconds, settle } from "./measure";
import { command, discard, inFresh, type Rig } from "./rig";

const LINES_PER_WRITE = 10_000;
const MONTH_MS = 28 * 86_400_000;
const TOP_PATH = "/api/items/0";

type Line = (index: number, time: Date) => string;

/** `Sun, 01 Mar 2026 09:05:00 GMT` in pieces. */
const piecesOf = (time: Date): string[] => time.toUTCString().split(" ");
const isoOf = (time: Date): string => time.toISOString().slice(0, 23).replace("T", " ");
const messageOf = (index: number): string =>
  `order ${index} of customer ${(index * 7919) % 50_000} took ${index % 977} ms`;

const AGENTS = [
  "Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/120.0.0.0 Safari/537.36",
  "Mozilla/5.0 (iPhone; CPU iPhone OS 17_1 like Mac OS X) AppleWebKit/605.1.15 Mobile/15E148 MicroMessenger/8.0.44",
  "Mozilla/5.0 (compatible; Baiduspider/2.0; +http://www.example.com/spider.html)",
  "okhttp/4.12.0",
  "curl/8.4.0",
];

function accessTime(time: Date): string {
  const [, day, month, year, clock] = piecesOf(time);
  return `[${day}/${month}/${year}:${clock} +0000]`;
}

/** A public site's: clients from anywhere, a few of them signed in, and some pages far more popular than others. */
export function variedAccess(): Line {
  const random = seededRandom(1);
  const below = (limit: number): number => Math.floor(random() * limit);
  return (index, time) => {
    const client = [1 + below(222), below(256), below(256), below(256)].join(".");
    const other = `${["/api/items/", "/static/", "/shop/"][below(3)]}${1 + Math.floor(random() ** 4 * 20_000)}`;
    const [method, path, status] =
      index % 10 === 0
        ? ["GET", TOP_PATH, 200]
        : [below(8) ? "GET" : "POST", other, [200, 200, 200, 200, 304, 404, 500][below(7)]];
    const [user, referrer] = [
      below(50) ? "-" : `u${below(900)}`,
      below(3) ? "-" : `https://example.com/${below(3000)}`,
    ];
    return `${client} - ${user} ${accessTime(time)} "${method} ${path} HTTP/1.1" ${status} ${below(90_000)} "${referrer}" "${AGENTS[below(5)]}"`;
  };
}

/** An office network's, with one kind of browser. */
const accessLine: Line = (index, time) => {
  const path = index % 10 === 0 ? TOP_PATH : `/api/items/${(index * 7919) % 5000}`;
  const agent = `Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/${100 + (index % 30)}.0`;
  return `10.0.${index % 199}.${index % 251} - - ${accessTime(time)} "GET ${path} HTTP/1.1" ${index % 50 === 1 ? 404 : 200} ${index % 9973} "https://example.com/" "${agent}"`;
};
const javaLine: Line = (index, time) =>
  `${isoOf(time)} [http-${index % 16}] INFO  com.shop.Orders - ${messageOf(index)}${index % 50 ? "" : "\n\tat com.shop.Orders.run(Orders.java:10)".repeat(8)}`;
const syslogLine: Line = (index, time) => {
  const [, day, month, , clock] = piecesOf(time);
  return `${month} ${day} ${clock} web${index % 8} shop[${index % 3000}]: ${messageOf(index)}`;
};

const OTHER_LOGS: Array<[name: string, line: Line, ...options: string[]]> = [
  ["Logback, with stack traces", javaLine],
  ["syslog", syslogLine],
  ["logfmt", (index, time) => `time=${time.toISOString()} level=info msg="${messageOf(index)}" shard=${index % 16}`],
  ["a layout that is not known", (index, time) => `[${isoOf(time)}] <INFO> ${messageOf(index)}`],
  [
    "a regular expression",
    javaLine,
    "--pattern",
    String.raw`^(?<time>\S+ \S+) \[(?<thread>\S+)\] (?<level>\w+) +(?<logger>\S+) - (?<message>.*)`,
  ],
];

export function writeLog(file: string, records: number, line: Line): string {
  fs.writeFileSync(file, "");
  for (let start = 0; start < records; start += LINES_PER_WRITE) {
    const indexes = Array.from({ length: Math.min(LINES_PER_WRITE, records - start) }, (_, offset) => start + offset);
    const lines = indexes.map((index) => line(index, new Date(Date.UTC(2026, 2) + (index / records) * MONTH_MS)));
    fs.appendFileSync(file, `${lines.join("\n")}\n`);
  }
  return file;
}

/** Every tenth line asks for that path, so its count shows that all lines were read. None is a 404, which GoAccess counts apart. */
function assertFindsTopPath(output: string, lines: number): void {
  assert.ok(output.replaceAll("\\/", "/").includes(TOP_PATH));
  assert.match(output, new RegExp(`\\b${Math.ceil(lines / 10)}\\b`));
}

async function timePeer(
  file: string,
  lines: number,
  home: string,
  program: string,
  ...args: string[]
): Promise<number> {
  await settle(file);
  return seconds(async () => {
    const { stdout } = await promisify(execFile)(program, args, {
      env: { ...process.env, HOME: home },
      maxBuffer: 2 ** 28,
    });
    assertFindsTopPath(stdout, lines);
  });
}

/** Both start cold and count every line. lnav is one command that stores nothing; Millrace is two, and keeps the rows. */
async function topPaths(rig: Rig, kind: string, line: Line): Promise<void> {
  heading(`From a ${kind} access log of 2M lines to its top paths, built-in store (median of 3, in turns)`);
  const lines = rig.scaled(2e6);
  const file = writeLog(rig.file("access.log"), lines, line);
  const query = ";SELECT cs_uri_stem, count(*) AS n FROM access_log GROUP BY 1 ORDER BY n DESC LIMIT 10";
  const ours = (): Promise<number> =>
    inFresh(rig, "embedded", async (installation) => {
      await settle(file);
      return seconds(async () => {
        await installation.json("import", file, "--into", "d");
        const top = await installation.json("summary", "d", "--by", "path", "--limit", "10");
        assertFindsTopPath(JSON.stringify(top), lines);
      });
    });
  const [millrace, lnav] = await mediansInTurns(ours, () =>
    timePeer(file, lines, rig.file(""), "lnav", "-n", "-c", query, file),
  );
  compare("against lnav", millrace!, lnav!, { faster: 1 });
  const goAccess = await timePeer(
    file,
    lines,
    rig.file(""),
    "goaccess",
    file,
    "--log-format=COMBINED",
    "--no-progress",
    "-o",
    "json",
  );
  compare("against GoAccess (one run)", millrace!, goAccess, { faster: 3 });
  discard({ file });
}

/** Seconds for each 100 MB, and the peak memory. */
function timeLoad(rig: Rig, file: string, rows: number, options: string[]): Promise<{ time: number; peakMb: number }> {
  return inFresh(rig, "embedded", async (installation) => {
    await settle(file);
    const { time, peakMb } = await command(installation, "import", file, "--into", "d", ...options);
    const [stored] = await installation.json("summary", "d", "--measure", "count");
    assert.equal(Number(Object.values((stored as { rows: object[] }).rows[0]!)[0]), rows);
    const { size } = fs.statSync(file);
    discard({ file });
    return { time: (time * 1e8) / size, peakMb };
  });
}

export async function logs(rig: Rig): Promise<void> {
  await topPaths(rig, "varied", variedAccess());
  await topPaths(rig, "uniform", accessLine);
  heading("Logs of 1M records against CSV, for each 100 MB (one run)");
  const rows = rig.scaled(1e6);
  const csv = await timeLoad(rig, writeLogs(rig.file("logs.csv"), { rows }).file, rows, []);
  for (const [name, line, ...options] of [["access", accessLine] as const, ...OTHER_LOGS]) {
    const { time, peakMb } = await timeLoad(rig, writeLog(rig.file("app.log"), rows, line), rows, options);
    compare(name, time, csv.time, { slower: 2 });
    report("  peak memory, and that of CSV", `${peakMb} MB, ${csv.peakMb} MB`);
  }
}
