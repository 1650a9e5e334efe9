import type { Services } from "@/lib/services";
import { endsTransaction, needsMysql, noImportPlaceholder } from "./errors";
import { statementsOf } from "./statements";

const WITHIN_A_TRANSACTION =
  /^(\(|(INSERT|UPDATE|DELETE|REPLACE|CALL|WITH|SELECT|DO|SET|SIGNAL|(CREATE|DROP)\s+TEMPORARY\s+TABLE)\b)/i;

export function checkAfterImport({ store }: Services, text: string | null): void {
  if (text === null) return;
  if (store.dialect.name !== "mysql") throw needsMysql();
  const used = new Set<string>();
  const statements = statementsOf(text, (name) => (used.add(name), `:${name}`));
  const stray = statements.find((statement) => !WITHIN_A_TRANSACTION.test(statement));
  if (stray) throw endsTransaction(stray);
  if (!used.has("import")) throw noImportPlaceholder();
}
