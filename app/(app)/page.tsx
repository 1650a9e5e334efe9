import { getTranslations } from "next-intl/server";
import { page } from "@/app/_server/page";
import { PageHeader } from "@/components/ui/page-header";

export default page("viewer", async () => <PageHeader title={(await getTranslations("shell.pages"))("overview")} />);
