import { createWriteStream, mkdirSync } from "node:fs";
import path from "node:path";
import { pipeline } from "node:stream/promises";

/** Writes `head`, then `line(0)` to `line(count - 1)`, then `tail`, without holding the file in memory. */
export async function writeLines(file, { head = "", count, line, tail = "" }) {
  mkdirSync(path.dirname(file), { recursive: true });
  await pipeline(function* () {
    let text = head;
    for (let index = 0; index < count; index++) {
      text += line(index);
      if (text.length < 1_000_000) continue;
      yield text;
      text = "";
    }
    yield text + tail;
  }, createWriteStream(file));
  console.log(file);
}
