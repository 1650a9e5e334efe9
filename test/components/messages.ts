import fs from "node:fs";
import { packagePath } from "@/lib/runtime/package-path";

function flatten(value: unknown, key: string): [string, string][] {
  if (typeof value === "string") return [[key, value]];
  return Object.entries(value as object).flatMap(([name, inner]) => flatten(inner, `${key}.${name}`));
}

export function messagesOf(locale: string) {
  return fs.readdirSync(packagePath("messages", locale)).flatMap((file) => {
    const content = JSON.parse(fs.readFileSync(packagePath("messages", locale, file), "utf8"));
    return flatten(content, file.replace(".json", ""));
  });
}
