import { page } from "@/app/_server/page";
import { OverviewPage } from "@/components/monitor/overview-page";

export default page("viewer", async ({ call }) => {
  const [overview, datasets] = await Promise.all([call("GET /monitor"), call("GET /datasets")]);
  return <OverviewPage first={overview} datasets={datasets} />;
});
