import { page } from "@/app/_server/page";
import { SourceScreen } from "@/components/sources/source-screen";

export default page("operator", async ({ call, params }) => (
  <SourceScreen initial={await call("GET /sources/:source", { source: params.source! })} />
));
