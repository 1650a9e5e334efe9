import { notFound } from "next/navigation";
import { page } from "@/app/_server/page";
import { ImportPage } from "@/components/monitor/import-page";

export default page<{ id: string }>("viewer", async ({ call, params: { id } }) => {
  if (!/^[1-9]\d{0,8}$/.test(id)) notFound();
  return <ImportPage key={id} first={await call("GET /monitor/imports/:id", { id: Number(id) })} />;
});
