import { z } from "zod";
import { getOrCreate } from "@/lib/core/get-or-create";
import { bodyTooLarge, wrongInput } from "@/lib/core/request-errors";
import type { UseCase } from "@/lib/runtime/use-case";

const MAX_JSON_MEGABYTES = 2;

type Property = z.core.JSONSchema.JSONSchema;
const propertiesByUseCase = new WeakMap<UseCase, Record<string, Property>>();

function describeInput({ input }: UseCase): Record<string, Property> {
  // With no metadata, a named schema is written out in place, and not referred to.
  const { properties = {} } = z.toJSONSchema(input, { io: "input", unrepresentable: "any", metadata: z.registry() });
  return properties as Record<string, Property>;
}

function jsonOrText(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

/** A URL holds only text. Where the schema wants something else it is read as JSON, and a list may be repeated. */
function typed(values: string[], property: Property = {}): unknown {
  const options = (property.anyOf ?? [property]) as Property[];
  const list = options.find((option) => option.type === "array");
  if (list) return values.map((value) => typed([value], list.items as Property));
  return options.some(({ type }) => type === "string") || !options.some(({ type }) => type)
    ? values[0]
    : jsonOrText(values[0]!);
}

export async function jsonBody(request: Request): Promise<object> {
  const parts: Uint8Array[] = [];
  let size = 0;
  for await (const part of request.body ?? []) {
    if ((size += part.length) > MAX_JSON_MEGABYTES << 20) throw bodyTooLarge(MAX_JSON_MEGABYTES);
    parts.push(part);
  }
  const body = size === 0 ? {} : jsonOrText(new TextDecoder().decode(Buffer.concat(parts)));
  if (typeof body !== "object" || body === null || Array.isArray(body))
    throw wrongInput("The body must be a JSON object.");
  return body;
}

/** Path, query and JSON body as one object. An empty parameter counts as absent. */
export async function inputOf(request: Request, params: Record<string, string>, useCase: UseCase): Promise<object> {
  const properties = getOrCreate(propertiesByUseCase, useCase, () => describeInput(useCase));
  const { searchParams } = new URL(request.url);
  const query = [...new Set(searchParams.keys())].map(
    (name) => [name, searchParams.getAll(name).filter(Boolean)] as const,
  );
  const path = Object.entries(params).map(([name, value]) => [name, [value]] as [string, string[]]);
  const given = [...query, ...path].filter(([, values]) => values.length > 0);
  return {
    ...(request.method === "GET" || useCase.takesBody ? {} : await jsonBody(request)),
    ...Object.fromEntries(given.map(([name, values]) => [name, typed(values, properties[name])])),
  };
}
