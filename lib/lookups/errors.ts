import { MillraceError } from "@/lib/errors";

export const secretNeeded = (address: string): MillraceError =>
  new MillraceError("LOOKUP_SECRET_NEEDED", {
    en: `No secret is stored for ${address}. *** keeps one only while the address stays the same; type it again.`,
    zh: `${address} 没有已保存的密钥。*** 仅在地址不变时保留原密钥，请重新输入。`,
  });
