// node generate.js FOLDER [ROWS]: a partner's drop with two finished files, and one that has no marker yet.
import path from "node:path";
import { writeLines } from "../write-lines.js";

const [folder = ".", size = "1000"] = process.argv.slice(2);
const cities = ["上海", "北京", "深圳", "成都"];

for (const day of [1, 2, 3]) {
  const base = path.join(folder, "Unhandled", `deliveries-2026030${day}`);
  await writeLines(`${base}.csv`, {
    head: "waybill,shipped,city,quantity\n",
    count: Number(size),
    line(index) {
      const waybill = `W${day}${String(index).padStart(7, "0")}`;
      const shipped = new Date(Date.UTC(2026, 2, day, 8, 0, index % 36_000)).toISOString().slice(0, 19);
      return `${waybill},${shipped},${cities[index % cities.length]},${index % 100}\n`;
    },
  });
  if (day < 3) await writeLines(`${base}.CTL`, { count: 0 });
}
