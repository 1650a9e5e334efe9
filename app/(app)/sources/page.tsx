import { page } from "@/app/_server/page";
import { SourceList } from "@/components/sources/source-list";

export default page("operator", async ({ call }) => <SourceList initial={(await call("GET /sources", {})).sources} />);
