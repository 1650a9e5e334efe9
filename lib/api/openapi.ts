import { z } from "zod";
import { version } from "@/package.json";
import type { UseCase } from "./use-case";

type Schema = z.core.JSONSchema.JSONSchema;

const failure = z.object({
  error: z.object({ code: z.string(), message: z.string(), messageZh: z.string(), kind: z.string() }).loose(),
});

/** A schema that refers to itself keeps its parts in `$defs`, which an `$id` makes resolvable inside a larger document. */
function schemaOf(type: z.ZodType, id: string): Schema {
  const { $schema: _, ...schema } = z.toJSONSchema(type, { io: "input", unrepresentable: "any" });
  return schema.$defs ? { ...schema, $id: id } : schema;
}

/** `getDatasetsByDatasetRows`. */
function operationId(method: string, path: string): string {
  const words = path.replaceAll(":", "by-").match(/[a-z\d]+/gi)!;
  return method.toLowerCase() + words.map((word) => word[0]!.toUpperCase() + word.slice(1)).join("");
}

function operation(method: string, path: string, { summary, role, input, takesBody }: UseCase): object {
  const id = operationId(method, path);
  const { properties = {}, required = [], ...rest } = schemaOf(input, id);
  const inPath = (name: string): boolean => path.split("/").includes(`:${name}`);
  const inUrl = (name: string): boolean => inPath(name) || method === "GET" || Boolean(takesBody);
  const parameters = Object.entries(properties)
    .filter(([name]) => inUrl(name))
    .map(([name, schema]) => ({
      name,
      in: inPath(name) ? "path" : "query",
      required: inPath(name) || required.includes(name),
      schema,
    }));
  const fields = Object.entries(properties).filter(([name]) => !inUrl(name));
  const json = { ...rest, properties: Object.fromEntries(fields), required: required.filter((name) => !inUrl(name)) };
  const requestBody = takesBody
    ? { content: { "application/octet-stream": { schema: { type: "string", format: "binary" } } } }
    : fields.length > 0 && { required: json.required.length > 0, content: { "application/json": { schema: json } } };
  return {
    operationId: id,
    tags: [path.split(/[/.]/)[1]],
    summary,
    description: role === "anyone" ? "Needs no token." : `Needs the ${role} role or a higher one.`,
    security: role === "anyone" ? [] : undefined,
    parameters,
    requestBody: requestBody || undefined,
    responses: { 200: { description: "Done" }, default: { $ref: "#/components/responses/Failure" } },
  };
}

/** Describes the API from the very schemas that check its input. */
export function openApiOf(useCases: Record<string, UseCase>): object {
  const paths: Record<string, Record<string, object>> = {};
  for (const [route, useCase] of Object.entries(useCases)) {
    const [method, path] = route.split(" ") as [string, string];
    (paths[path.replace(/:(\w+)/g, "{$1}")] ??= {})[method.toLowerCase()] = operation(method, path, useCase);
  }
  const content = { "application/json": { schema: schemaOf(failure, "failure") } };
  return {
    openapi: "3.1.0",
    info: { title: "Millrace", version, license: { name: "MIT", identifier: "MIT" } },
    servers: [{ url: "/api" }],
    security: [{ token: [] }],
    paths,
    components: {
      securitySchemes: { token: { type: "http", scheme: "bearer", description: "From `millrace token create`." } },
      responses: { Failure: { description: "Programs read the code. The message names cause and remedy.", content } },
    },
  };
}
