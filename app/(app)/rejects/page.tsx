import { page } from "@/app/_server/page";
import { RejectsScreen } from "@/components/rejects/rejects-screen";

export default page("viewer", async ({ call }) => <RejectsScreen datasets={(await call("GET /datasets")).datasets} />);
