import { page } from "@/app/_server/page";
import { JobBoard } from "@/components/monitor/job-board";

export default page("viewer", () => <JobBoard />);
