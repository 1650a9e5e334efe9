import { Argument, InvalidArgumentError } from "commander";

export function wholeNumber(text: string): number {
  if (!/^\d+$/.test(text)) throw new InvalidArgumentError("It must be a whole number.");
  return Number(text);
}

export function commaList(text: string): string[] {
  return text.split(/[,，]/).map((item) => item.trim());
}

export const importId = (): Argument => new Argument("<id>", "the import's number").argParser(wholeNumber);
