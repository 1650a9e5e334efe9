import { z } from "zod";
import { inBothLanguages } from "../validation";
import { passwordNeeded } from "./errors";
import { serverUrl } from "./lookups";

const MASK = "***";

function isDecodable(url: string): boolean {
  try {
    decodeURIComponent(url);
    return true;
  } catch {
    return false;
  }
}

const tableUrlSchema = serverUrl(["mysql:", "mariadb:"], "mysql://user:password@host:3306/database")
  .refine(
    // Only the password before the @ is used, sealed and masked.
    (url) => !/[?&;]\w*(password|pwd)=/i.test(url),
    inBothLanguages({
      en: "Put the password before the host, as in mysql://user:password@host:3306/database.",
      zh: "请把密码写在主机之前，例如 mysql://user:password@host:3306/database。",
    }),
  )
  .refine(isDecodable, inBothLanguages({ en: "Write a % in the password as %25.", zh: "密码中的 % 请写成 %25。" }));

/** The tables of another application that an attached dataset has as its rows. */
export const tableSettingsSchema = z.strictObject({
  /** Absent means `DATABASE_URL`. In a stored definition its password is sealed. */
  url: tableUrlSchema.optional(),
  /** One table, or a pattern with `{yyyy}`, `{yy}`, `{MM}`, `{dd}` or `*`. */
  name: z.string().min(1).max(200),
  writable: z.boolean().default(false),
});

export type TableSettings = z.output<typeof tableSettingsSchema>;

function changePassword<T extends { url?: string }>(table: T, change: (password: string) => string): T {
  const url = URL.parse(table.url ?? "");
  if (!url?.password) return table;
  url.password = change(url.password);
  return { ...table, url: url.href };
}

export function maskTable<T extends { url?: string }>(table: T): T {
  return changePassword(table, () => MASK);
}

/**
 * Prepares the settings for storing. `***` keeps the password of `previous` only while the address is unchanged, or
 * whoever may edit a dataset could have its password sent to a server of their own.
 */
export function sealTable<T extends { url?: string }>(
  table: T,
  previous: TableSettings | undefined,
  seal: (secret: string) => string,
): T {
  return changePassword(table, (password) => {
    if (password !== MASK) return encodeURIComponent(seal(password));
    const address = maskTable(table).url!;
    if (!previous?.url || maskTable(previous).url !== address) throw passwordNeeded(address);
    return new URL(previous.url).password;
  });
}

export function unsealTable<T extends { url?: string }>(table: T, open: (sealed: string) => string): T {
  return changePassword(table, (sealed) => open(decodeURIComponent(sealed)));
}
