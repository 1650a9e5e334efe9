import { z } from "zod";

/** One result of `millrace doctor`. */
export const findingSchema = z.object({
  check: z.string(),
  verdict: z.enum(["ok", "warning", "problem"]).describe("With a warning Millrace works, but slower or less safely"),
  message: z.string().describe("What was found and, unless all is well, what to change"),
});
export type Finding = z.output<typeof findingSchema>;

export function judge(
  check: string,
  fine: boolean,
  found: string,
  otherwise: Finding["verdict"],
  remedy: string,
): Finding {
  return fine ? { check, verdict: "ok", message: found } : { check, verdict: otherwise, message: `${found} ${remedy}` };
}

export const gibibytes = (bytes: number): string => `${Number((bytes / 2 ** 30).toFixed(2))} GiB`;
