import { Search } from "lucide-react";
import { getTranslations } from "next-intl/server";
import { redirect } from "next/navigation";
import { page } from "@/app/_server/page";
import { Explorer } from "@/components/explore/explorer";
import { exploreHref } from "@/components/hrefs";
import { ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { PageHeader } from "@/components/ui/page-header";

export default page("viewer", async ({ call, searchParams: { dataset } }) => {
  const { datasets } = await call("GET /datasets", {});
  if (typeof dataset === "string") {
    const isAttached = datasets.some(({ name, table }) => name === dataset && table);
    // The explorer itself reports an outage of attached tables, and waits for its end.
    const outline = await call("GET /datasets/:dataset/outline", { dataset }).catch((error: unknown) =>
      isAttached ? undefined : Promise.reject(error),
    );
    return <Explorer key={dataset} dataset={dataset} datasets={datasets.map(({ name }) => name)} initial={outline} />;
  }
  const [largest] = datasets.toSorted((a, b) => (b.rows ?? 0) - (a.rows ?? 0));
  if (largest) redirect(exploreHref(largest.name));

  const t = await getTranslations("explore");
  return (
    <>
      <PageHeader title={t("title")} />
      <Card>
        <EmptyState icon={<Search />} title={t("noDatasets.title")} description={t("noDatasets.description")}>
          <ButtonLink variant="primary" href="/">
            {t("noDatasets.start")}
          </ButtonLink>
        </EmptyState>
      </Card>
    </>
  );
});
