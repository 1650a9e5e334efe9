import { expect, it, vi } from "vitest";
import { LogRecords } from "@/lib/formats/log/records";
import { type LogFormat, logFormatSchema } from "@/lib/formats/log/schema";
import { TemplateParser } from "@/lib/formats/log/template-parser";
import { load, repeat } from "./load";

const NOISE = ["", "\n", "\r\n", " ", "\t", '"', '\\"', "\\", "[", "]", "-", ":", "9", "a", "中", "\x01", '" "'];

function cellsOf(format: LogFormat, text: string) {
  const all = [];
  for (const records = new LogRecords(format, Buffer.from(text), 1); records.next();)
    all.push(records.problem ?? records.firstCells(format.fields.length).cells.join("|"));
  return all;
}

it("reads an access log's usual lines by a shortcut, and all its lines as the template does", async () => {
  let seed = 1 + Number(process.env.FUZZ_SEED ?? 0);
  const below = (limit: number) => (seed = (seed * 48_271) % 2_147_483_647) % limit;
  const pick = (...choices: string[]) => choices[below(choices.length)]!;
  const line = (index: number) =>
    `10.0.0.${below(99)} - - [01/Mar/2026:09:${10 + ((index >> 6) % 50)}:${10 + below(50)} +0800] ` +
    `"${pick("GET", "POST")} /${pick("", "a?b=1")} HTTP/${pick("1.1", "2.0")}" 200 ${below(999)} ` +
    `"${pick("-", "", "https://a.test/")}" "${pick("-", "curl/8 (x; y)")}"${pick("", "", " -", ' "b" 0.5')}`;
  const damage = (text: string) => {
    const at = below(text.length + 1);
    return text.slice(0, at) + pick(...NOISE) + text.slice(at + below(3));
  };
  const sound = repeat(64, (index) => `${line(index)}\n`);
  const { plan } = await load(sound, { name: "access.log" });
  const format = logFormatSchema.parse(JSON.parse(JSON.stringify(plan.reading.format)));

  const byTemplate = vi.spyOn(TemplateParser.prototype, "parse");
  cellsOf(format, sound);
  expect(byTemplate.mock.calls.length).toBeLessThan(4);
  byTemplate.mockRestore();

  const damaged = repeat(30_000, (index) => `${below(3) ? line(index) : damage(line(index))}\n`);
  // A replay takes no shortcut.
  expect(cellsOf(format, damaged)).toEqual(cellsOf({ ...format, replay: true }, damaged));
});
