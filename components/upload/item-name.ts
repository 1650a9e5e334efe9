import { fileOf, type Item, type QueueState } from "./queue/state";

/** Such as `2026.zip › March.xlsx › Orders`. */
export function itemName(state: QueueState, item: Item): string {
  const { sheet, table, records } = item.options;
  const parts = [fileOf(state, item).name, item.entry?.name, sheet, table, records === "." ? undefined : records];
  return parts.filter((part) => part !== undefined).join(" › ");
}
