import { z } from "zod";
import { isCron } from "@/lib/core/cron";
import { datasetNameSchema, zoneSchema } from "@/lib/core/dataset/definition";
import { identifierSchema } from "@/lib/core/fields";
import { inBothLanguages } from "@/lib/core/validation";
import { FOLLOW_SCHEDULE } from "./states";

/** `fileURLToPath` throws on a malformed escape and on an escaped slash. */
function hasPlainEscapes(pathname: string): boolean {
  try {
    return !pathname.split("/").some((part) => decodeURIComponent(part).includes("/"));
  } catch {
    return false;
  }
}

function urlProblem(text: string): string | undefined {
  const url = URL.parse(text);
  const local = url?.protocol === "file:";
  const nested = /^\w+:\/\/[^/]*:\/\//.test(text);
  if (!url || nested || !(local || (/^(s?ftp|ftps):$/.test(url.protocol) && url.hostname))) {
    return inBothLanguages({
      en: "Use a URL such as file:///srv/drop or ftp://user@host/drop. It may also start with ftps:// or sftp://.",
      zh: "请使用 file:///srv/drop、ftp://user@host/drop、ftps://… 或 sftp://… 这样的地址。",
    });
  }
  // A password with one of these would be parsed as a port and a path, and so be shown unmasked.
  if (/[?#]/.test(text) || (!local && url.pathname.includes("@"))) {
    return inBothLanguages({
      en: "Write ?, # and @ as %3F, %23 and %40, or enter the password separately.",
      zh: "请把 ?、# 和 @ 写成 %3F、%23 和 %40，或单独填写密码。",
    });
  }
  if (/%[01][\da-f]/i.test(text) || (local && !hasPlainEscapes(url.pathname))) {
    return inBothLanguages({
      en: "A % here does not stand for a character of a name. Write % itself as %25.",
      zh: "含有无法还原为名称字符的 %；% 本身请写成 %25。",
    });
  }
  if (local && url.hostname && process.platform !== "win32")
    return inBothLanguages({
      en: "A local folder has three slashes: file:///srv/drop.",
      zh: "本地目录要写三个斜杠：file:///srv/drop。",
    });
  if (url.protocol === "sftp:" && !url.username)
    return inBothLanguages({
      en: "Name the account: sftp://user@host/drop.",
      zh: "请写明账号：sftp://user@host/drop。",
    });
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
  .regex(/^\P{Cc}*$/u, inBothLanguages({ en: "Remove the control characters.", zh: "不能含有控制字符。" }))
  .transform((folder) => folder.replace(/^(\.?\/)+|\/+$/g, "") || ".");

const secretSchema = z.string().min(1).max(20_000).optional();

export const sourceSchema = z
  .strictObject({
    name: identifierSchema,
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
      .regex(
        /^\.?[^\s./*][^\s/*]{0,30}$/,
        inBothLanguages({ en: "Use an ending such as .CTL.", zh: "请使用 .CTL 这样的后缀。" }),
      )
      .transform((marker) => marker.replace(/^(?=[\p{L}\p{N}])/u, "."))
      .optional(),
    settleSeconds: z.number().min(0).max(86_400).default(60),
    schedule: z
      .string()
      .trim()
      .refine(
        isCron,
        inBothLanguages({
          en: 'This cron schedule is not valid, or never runs. Try "*/5 * * * *".',
          zh: "此 cron 表达式无效或永远不会执行。可以试试“*/5 * * * *”。",
        }),
      )
      .optional(),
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
    /** Each poll takes what has been appended to the files, which stay in the inbox. */
    follow: z.boolean().optional(),
    /** The source is late when no file has been taken for this long. */
    expectEveryMinutes: z.number().positive().max(1_000_000).optional(),
  })
  .refine(
    ({ readOnly, follow, folders }) => readOnly || follow || ![folders.done, folders.error].includes(folders.inbox),
    {
      path: ["folders"],
      error: inBothLanguages({
        en: "The done and error folders must differ from the inbox. To leave files where they are, make the source read-only.",
        zh: "完成目录和错误目录不能与收件箱相同；如需让文件留在原处，请将数据源设为只读。",
      }),
    },
  )
  .refine(({ follow, marker }) => !(follow && marker), {
    path: ["marker"],
    error: inBothLanguages({
      en: "A followed file is never complete, so it has no marker; remove one of the two.",
      zh: "被跟踪的文件会持续增长，不使用标记文件；请去掉其中一项设置。",
    }),
  })
  .overwrite((source) => (source.follow ? { ...source, schedule: source.schedule ?? FOLLOW_SCHEDULE } : source));

const optionalText = z.string().optional();

/** A source as it is stored and shown. It checks only types, so a stricter rule for input cannot lock a saved one out. */
export const storedSourceSchema = z
  .object({
    name: z.string(),
    dataset: z.string(),
    url: z.string(),
    password: optionalText,
    privateKey: optionalText,
    passphrase: optionalText,
    hostKey: optionalText,
    certificate: optionalText,
    implicitTls: z.boolean().optional(),
    pattern: optionalText,
    marker: optionalText,
    settleSeconds: z.number(),
    schedule: optionalText,
    zone: z.string(),
    folders: z.object({ inbox: z.string(), done: z.string(), error: z.string() }),
    readOnly: z.boolean(),
    follow: z.boolean().optional(),
    expectEveryMinutes: z.number().optional(),
  } satisfies Record<keyof SourceInput, z.ZodType>)
  .meta({ id: "SourceDefinition" });

export type SourceDefinition = z.output<typeof storedSourceSchema>;
export type SourceInput = z.input<typeof sourceSchema>;
