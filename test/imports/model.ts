/** What a dataset should hold, worked out the plain way: every live import is played again, in order. */
export class Model {
  /** In the order of publishing. Each has `id`, `records`, `policy` and `live`. */
  imports = [];

  constructor(readonly keyOf) {}

  /** Plays one import onto `rows`, and returns its counts and the imports whose rows it met. */
  play(rows, { id, records, policy }) {
    const counts = { read: records.length, inserted: 0, updated: 0, duplicates: 0, rejected: 0 };
    const met = new Set();
    const winners = new Map();
    for (const [index, record] of records.entries()) {
      const key = this.keyOf?.(record) ?? `${id}:${index}`;
      if (winners.has(key)) counts.duplicates++;
      if (policy === "replace" || !winners.has(key)) winners.set(key, { ...record, _import: id, _row: index + 2 });
    }
    for (const [key, row] of winners) {
      const stored = rows.get(key);
      if (stored) met.add(stored._import);
      counts[!stored ? "inserted" : policy === "replace" ? "updated" : "duplicates"]++;
      if (!stored || policy === "replace") rows.set(key, { a: null, b: null, ...stored, ...row });
    }
    return { counts, met };
  }

  rows() {
    const rows = new Map();
    for (const entry of this.imports.filter(({ live }) => live)) this.play(rows, entry);
    return rows;
  }

  publish(entry) {
    if (entry.swapped) entry.swapped.live = false;
    Object.assign(entry, this.play(this.rows(), entry), { live: true });
    this.imports.push(entry);
  }

  undo(entry) {
    entry.live = false;
    if (entry.swapped) entry.swapped.live = true;
  }

  isBuiltUpon({ id }) {
    return this.imports.some((later) => later.live && later.met.has(id));
  }
}
