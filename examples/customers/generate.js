// node generate.js FOLDER [TRANSACTIONS]: half a year of transactions, and their customers as a file and as SQL.
import path from "node:path";
import { writeLines } from "../write-lines.js";

const [folder = ".", size = "100000"] = process.argv.slice(2);
const transactions = Number(size);
const customers = Math.ceil(transactions / 50);

const id = (customer) => `C${String(customer).padStart(7, "0")}`;
const fields = (customer) => [id(customer), `Customer ${customer}`, ["retail", "trade", "online"][customer % 3]];
const stepMs = (181 * 86_400_000) / transactions;

await writeLines(path.join(folder, "transactions.csv"), {
  head: "at,customer_id,amount,ip\n",
  count: transactions,
  line(index) {
    const at = new Date(Date.UTC(2026, 0, 1) + index * stepMs).toISOString().slice(0, 19);
    const amount = (((index * 7919) % 100_000) / 100).toFixed(2);
    return `${at},${id((index * 7919) % customers)},${amount},192.0.2.${index % 250}\n`;
  },
});
await writeLines(path.join(folder, "customers.csv"), {
  head: "id,name,segment\n",
  count: customers,
  line: (customer) => `${fields(customer).join(",")}\n`,
});
await writeLines(path.join(folder, "customers.sql"), {
  head: "CREATE TABLE crm_customers (id VARCHAR(8) PRIMARY KEY, name TEXT, segment TEXT);\nBEGIN;\n",
  count: customers,
  line: (customer) => `INSERT INTO crm_customers VALUES ('${fields(customer).join("', '")}');\n`,
  tail: "COMMIT;\n",
});
