// These stand apart from the use cases so that forms can check with them without loading database code.
import { z } from "zod";
import { roles } from "@/lib/core/roles";
import { inBothLanguages } from "@/lib/core/validation";

/** In characters. */
export const passwordLength = { min: 10, max: 128 };

export const emailSchema = z
  .string()
  .normalize("NFKC")
  .trim()
  .toLowerCase()
  .max(190)
  .regex(
    z.regexes.email,
    inBothLanguages({
      en: "Enter an email address, such as li@example.com.",
      zh: "请填写邮箱地址，如 li@example.com。",
    }),
  );

const nameSchema = z.string().trim().min(1).max(100);
const anyPassword = z.string().min(1).max(1000);
const newPassword = z.string().min(passwordLength.min).max(passwordLength.max);

export const signInSchema = z.object({ email: emailSchema, password: anyPassword });
export const joinSchema = z.object({ secret: z.string(), name: nameSchema, email: emailSchema, password: newPassword });
export const passwordChangeSchema = z.object({ currentPassword: anyPassword, password: newPassword });
export const invitationSchema = z.object({ email: emailSchema, role: z.enum(roles) });

export const newTokenSchema = z.object({
  role: z.enum(roles),
  name: nameSchema.optional(),
  days: z
    .union([z.int().min(1).max(3650), z.literal("never")], {
      error: inBothLanguages({
        en: "Enter a number of days from 1 to 3650, or choose never.",
        zh: "请填写 1 到 3650 之间的天数，或选择永不过期。",
      }),
    })
    .default(90),
});
