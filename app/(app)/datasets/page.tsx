import { page } from "@/app/_server/page";
import { DatasetList } from "@/components/datasets/dataset-list";

export default page("viewer", () => <DatasetList />);
