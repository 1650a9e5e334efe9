import { isLosslessNumber, parse, stringify } from "lossless-json";

/** Numbers keep their digits, which `JSON.parse` would round. Undefined when the text is not JSON. */
export function parseExactJson(text: string): unknown {
  try {
    return parse(text, null, { onDuplicateKey: ({ newValue }) => newValue });
  } catch {
    return undefined;
  }
}

/** A key may itself hold dots, so the whole rest of the path is tried at each level. */
function valueAt(node: unknown, path: string): unknown {
  if (typeof node !== "object" || node === null || isLosslessNumber(node)) return undefined;
  const child = (key: string): unknown => (Object.hasOwn(node, key) ? Reflect.get(node, key) : undefined);
  const dot = path.indexOf(".");
  return child(path) ?? (dot < 0 ? undefined : valueAt(child(path.slice(0, dot)), path.slice(dot + 1)));
}

/** The text at a path such as `location.city` or `results.0.name`. Objects and arrays come as JSON. */
export function jsonField(document: unknown, path: string): string | null {
  const value = valueAt(document, path);
  if (value === undefined || value === null) return null;
  return typeof value === "string" ? value : stringify(value)!;
}
