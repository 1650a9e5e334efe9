import { LRUCache } from "lru-cache";
import { SingleFlight } from "@/lib/core/single-flight";

/** Caches results that cannot change. Callers who ask for the same key at the same time share one query. */
export class QueryCache {
  private readonly done: LRUCache<string, object>;
  private readonly flights = new SingleFlight();

  /** `capacity` is in the units that `sizeOf` gives. */
  constructor(capacity: number) {
    this.done = new LRUCache({ maxSize: capacity, max: 20_000 });
  }

  peek<T extends object>(key: string): T | undefined {
    return this.done.get(key) as T | undefined;
  }

  /** A very large result is counted as smaller, so that it is kept without pushing out all the others. */
  set(key: string, value: object, size: number): void {
    this.done.set(key, value, { size: Math.floor(Math.min(size, this.done.maxSize / 3)) + 1 });
  }

  async get<T extends object>(
    key: string,
    signal: AbortSignal,
    work: (signal: AbortSignal) => Promise<T>,
    sizeOf: (answer: T) => number,
  ): Promise<T> {
    return (
      this.peek<T>(key) ??
      this.flights.run(key, signal, async (shared) => {
        const value = await work(shared);
        this.set(key, value, sizeOf(value));
        return value;
      })
    );
  }
}
