import type { z } from "zod";

/** Reads JSON that Millrace stored, checked against the schema that types it. */
export function fromJson<Schema extends z.ZodType>(schema: Schema, text: string): z.output<Schema>;
export function fromJson<Schema extends z.ZodType>(schema: Schema, text: string | null): z.output<Schema> | undefined;
export function fromJson(schema: z.ZodType, text: string | null): unknown {
  return text === null ? undefined : schema.parse(JSON.parse(text));
}

/** Checks stored JSON but returns it as it was written. Parsing reorders keys, which would change a digest of it. */
export function fromJsonVerbatim<Schema extends z.ZodType>(schema: Schema, text: string): z.input<Schema> {
  const value: z.input<Schema> = JSON.parse(text);
  schema.parse(value);
  return value;
}

export function isJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}
