import { z } from "zod";
import { isCron } from "@/lib/cron";
import { datasetNameSchema, zoneSchema } from "@/lib/datasets/definition";

export const sourceNameSchema = z
  .string()
  .regex(
    /^[\p{L}\p{N}][\p{L}\p{N}_-]{0,47}$/u,
    "use up to 48 letters, digits, _ or -, starting with a letter or digit",
  );

function urlProblem(text: string): string | undefined {
  const url = URL.parse(text);
  const local = url?.protocol === "file:";
  if (!url || !(local || (/^(s?ftp|ftps):$/.test(url.protocol) && url.hostname))) {
    return "use a URL such as file:///srv/drop, ftp://user@host/drop, ftps://… or sftp://…";
  }
  // Such a password would be read as a port and a path, and then be shown.
  if (/[?#]/.test(text) || (!local && url.pathname.includes("@"))) {
    return 'write ?, # and @ as %3F, %23 and %40, or give the password as "password"';
  }
  if (local && url.hostname && process.platform !== "win32")
    return "a local folder has three slashes: file:///srv/drop";
  if (url.protocol === "sftp:" && !url.username) return "name the account: sftp://user@host/drop";
  return undefined;
}

const urlSchema = z
  .string()
  .trim()
  .max(2000)
  .superRefine((text, context) => {
    const message = urlProblem(text);
    if (message) context.addIssue({ code: "custom", message });
  });

const folderSchema = z
  .string()
  .max(500)
  .regex(/^\P{Cc}*$/u, "must not hold control characters")
  .transform((folder) => folder.replace(/^(\.?\/)+|\/+$/g, "") || ".");

const secretSchema = z.string().min(1).max(20_000).optional();

export const sourceSchema = z
  .strictObject({
    name: sourceNameSchema,
    dataset: datasetNameSchema,
    url: urlSchema,
    /** Instead of a password in the URL, where it would need escapes. */
    password: secretSchema,
    privateKey: secretSchema,
    passphrase: secretSchema,
    /** SFTP: the server's fingerprint as `ssh-keygen -l` prints it, or its public key. */
    hostKey: z.string().trim().min(1).max(5000).optional(),
    /** FTPS: a certificate to trust, in PEM, for a server that no public authority vouches for. */
    certificate: z.string().min(1).max(20_000).optional(),
    /** FTPS: the connection starts with TLS. The default on port 990. */
    implicitTls: z.boolean().optional(),
    pattern: z.string().trim().min(1).max(200).optional(),
    marker: z
      .string()
      .regex(/^\.?[^\s./*][^\s/*]{0,30}$/, "use an ending such as .CTL")
      .transform((marker) => marker.replace(/^(?=[\p{L}\p{N}])/u, "."))
      .optional(),
    settleSeconds: z.number().min(0).max(86_400).default(60),
    schedule: z.string().trim().refine(isCron, "not a cron schedule that ever runs; try */5 * * * *").optional(),
    zone: zoneSchema.default("UTC"),
    folders: z
      .strictObject({
        inbox: folderSchema.default("Unhandled"),
        done: folderSchema.default("Handled"),
        error: folderSchema.default("Error"),
      })
      .prefault({}),
    /** Files stay in the inbox, and Millrace remembers which it has taken. */
    readOnly: z.boolean().default(false),
    /** The source is late when no file has been taken for this long. */
    expectEveryMinutes: z.number().positive().max(1_000_000).optional(),
  })
  .refine(({ readOnly, folders }) => readOnly || ![folders.done, folders.error].includes(folders.inbox), {
    path: ["folders"],
    error: 'done and error must differ from the inbox; to leave files where they are, set "readOnly": true',
  });

export type SourceDefinition = z.output<typeof sourceSchema>;
export type SourceInput = z.input<typeof sourceSchema>;
