import { page } from "@/app/_server/page";
import { ImportBoard } from "@/components/monitor/import-board";

export default page("viewer", () => <ImportBoard />);
