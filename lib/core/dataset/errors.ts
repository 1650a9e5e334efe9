import { MillraceError } from "../errors";

export const secretNeeded = (address: string): MillraceError =>
  new MillraceError("LOOKUP_SECRET_NEEDED", {
    en: `No secret is stored for ${address}. *** keeps one only while the address stays the same; type it again.`,
    zh: `${address} 没有已保存的密钥。*** 仅在地址不变时保留原密钥，请重新输入。`,
  });

export const circular = (column: string): MillraceError =>
  new MillraceError("LOOKUP_CIRCULAR", {
    en: `The lookup that matches on "${column}" waits for its own result. Have it fill a column of another name.`,
    zh: `按“${column}”匹配的查找依赖其自身的结果。请让它填充另一个名称的列。`,
  });

export const filledTwice = (column: string): MillraceError =>
  new MillraceError("LOOKUP_FILLED_TWICE", {
    en: `Lookups fill "${column}" twice. Give each field a column of its own.`,
    zh: `“${column}”被查找重复填充。请为每个字段指定单独的列。`,
  });

export const filledTooLate = (column: string): MillraceError =>
  new MillraceError("LOOKUP_TOO_LATE", {
    en: `"${column}" is filled after the import, but the time, the key, a rule or another lookup needs it during the import. Run its lookup during the import.`,
    zh: `“${column}”在导入之后才填充，但时间列、键、规则或其他查找在导入时就需要它。请改为在导入期间查找。`,
    remedies: [{ name: "dataset.lookups.when", value: "import" }],
  });

export const passwordNeeded = (address: string): MillraceError =>
  new MillraceError("TABLE_PASSWORD_NEEDED", {
    en: `No password is stored for ${address}. *** keeps one only while the address stays the same; type it again.`,
    zh: `${address} 没有已保存的密码。*** 仅在地址不变时保留原密码，请重新输入。`,
  });
