import { readFile } from "node:fs/promises";
import { type Command, InvalidArgumentError } from "commander";
import type { ApiClient } from "@/lib/api/client";
import { MillraceError, messageOf } from "@/lib/errors";
import { withApi } from "./connection";

/** An action for commander that gets the API first, then the command's arguments and options. */
export function viaApi<Args extends unknown[]>(
  action: (api: ApiClient, ...args: Args) => Promise<void>,
): (this: Command, ...args: Args) => Promise<void> {
  return function (...args) {
    return withApi(this.optsWithGlobals(), (api) => action(api, ...args));
  };
}

export function wholeNumber(text: string): number {
  if (!/^\d+$/.test(text)) throw new InvalidArgumentError("It must be a whole number.");
  return Number(text);
}

export function commaList(text: string): string[] {
  return text.split(/[,，]/).map((item) => item.trim());
}

export const unreadableFile = (file: string, cause: unknown): MillraceError =>
  new MillraceError("FILE_UNREADABLE", {
    en: `${file} cannot be read: ${messageOf(cause)}`,
    zh: `无法读取 ${file}：${messageOf(cause)}`,
  });

export async function readJsonFile<T>(file: string): Promise<T> {
  try {
    // Unlike readFile's own decoding, this drops the byte-order mark that Notepad writes.
    return JSON.parse(new TextDecoder("utf-8", { fatal: true }).decode(await readFile(file))) as T;
  } catch (error) {
    throw unreadableFile(file, error);
  }
}
