import { page } from "@/app/_server/page";
import { RejectsScreen } from "@/components/rejects/rejects-screen";

export default page("viewer", async ({ call, searchParams }) => {
  const datasets = (await call("GET /datasets")).datasets.map(({ name }) => name);
  // Unless the address names one, it opens on the first dataset that has something to show.
  for (const dataset of searchParams.dataset ? [] : datasets) {
    const { total } = await call("GET /datasets/:dataset/rejects", { dataset, size: 1 });
    if (total > 0) return <RejectsScreen datasets={datasets} opening={dataset} />;
  }
  return <RejectsScreen datasets={datasets} opening={datasets[0]} />;
});
