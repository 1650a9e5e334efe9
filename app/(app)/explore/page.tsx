import { Search } from "lucide-react";
import { getTranslations } from "next-intl/server";
import Link from "next/link";
import { redirect } from "next/navigation";
import { page } from "@/app/_server/page";
import { Explorer } from "@/components/explore/explorer";
import { exploreHref } from "@/components/hrefs";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { PageHeader } from "@/components/ui/page-header";

export default page("viewer", async ({ call, searchParams: { dataset } }) => {
  const { datasets } = await call("GET /datasets", {});
  if (typeof dataset === "string") {
    const outline = await call("GET /datasets/:dataset/outline", { dataset });
    return <Explorer key={dataset} datasets={datasets.map(({ name }) => name)} initial={outline} />;
  }
  const [largest] = datasets.toSorted((a, b) => b.rows - a.rows);
  if (largest) redirect(exploreHref(largest.name));

  const t = await getTranslations("explore");
  return (
    <>
      <PageHeader title={t("title")} />
      <Card>
        <EmptyState icon={<Search />} title={t("noDatasets.title")} description={t("noDatasets.description")}>
          <Button asChild variant="primary">
            <Link href="/">{t("noDatasets.start")}</Link>
          </Button>
        </EmptyState>
      </Card>
    </>
  );
});
