import { SaxesParser } from "saxes";
import { MAX_NESTING, MAX_RECORD_BYTES } from "@/lib/core/limits";
import { damagedFile, workbookTooLarge } from "../errors";
import type { InputFile } from "../types";
import type { Entry, Zip } from "../zip";
import type { XmlScanner } from "./xml-scanner";

/** A workbook is a zip of XML files, which its standard calls parts. */
export function entryOf(file: InputFile, zip: Zip, part: string): Entry {
  const entry = zip.find(part);
  if (entry === undefined) throw damagedFile(file.name, "xlsx", `no ${part}`);
  return entry;
}

/** Calls `visit` for each opening tag of a small part. Names come without their prefix. */
export async function readTags(
  file: InputFile,
  zip: Zip,
  part: string,
  visit: (name: string, attributes: Record<string, string>) => void,
): Promise<void> {
  const parser = new SaxesParser({ position: false, xmlns: false });
  const decoder = new TextDecoder();
  let read = 0;
  let lastTagAt = 0;
  let depth = 0;
  parser.on("error", (error) => {
    throw damagedFile(file.name, "xlsx", error);
  });
  parser.on("opentag", ({ name, attributes }) => {
    lastTagAt = read;
    if (++depth > MAX_NESTING) parser.fail("nested too deep");
    visit(name.slice(name.indexOf(":") + 1), attributes);
  });
  parser.on("closetag", () => depth--);
  for await (const bytes of zip.read(entryOf(file, zip, part))) {
    if ((read += bytes.length) - lastTagAt > MAX_RECORD_BYTES) throw workbookTooLarge(file.name);
    parser.write(decoder.decode(bytes, { stream: true }));
  }
  parser.close();
}

/**
 * Feeds a large part to a scanner, piece by piece. After each it yields the share of the part that has been read, and
 * the caller must then take tags from the scanner until it asks for more.
 */
export async function* feedPart(file: InputFile, zip: Zip, part: string, xml: XmlScanner): AsyncGenerator<number> {
  const entry = entryOf(file, zip, part);
  let read = 0;
  for await (const bytes of zip.read(entry)) {
    xml.feed(bytes);
    yield (read += bytes.length) / entry.uncompressedSize;
  }
  xml.feed();
  yield 1;
  xml.checkComplete();
}
