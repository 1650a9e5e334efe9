export const lines = (count, line) => Array.from({ length: count }, (_, index) => `${line(index)}\n`).join("");

/** The time of the `index`th of a run of records, `stepSeconds` apart from the start of 2026. */
export const timeOf = (index, stepSeconds) =>
  new Date(Date.UTC(2026, 0, 1) + index * stepSeconds * 1000).toISOString().slice(0, 19).replace("T", " ");

export const counts = (given) => ({ read: 0, inserted: 0, updated: 0, duplicates: 0, rejected: 0, ...given });
