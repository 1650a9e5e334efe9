import { getTranslations } from "next-intl/server";
import { page } from "@/app/_server/page";
import { PageHeader } from "@/components/ui/page-header";
import { Wizard } from "@/components/upload/wizard";
import { idSchema } from "@/lib/core/fields";

export default page("operator", async ({ searchParams: { dataset, import: importId } }) => {
  const t = await getTranslations("upload");
  return (
    <>
      <PageHeader title={t("title")} description={t("description")} />
      <Wizard
        dataset={typeof dataset === "string" && dataset !== "" ? dataset : undefined}
        reopens={idSchema.safeParse(Number(importId)).data}
      />
    </>
  );
});
