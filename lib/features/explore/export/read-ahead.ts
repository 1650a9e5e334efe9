const READ_AHEAD = 3;

/** What `read` gives for each item, in order. A few reads run ahead of the consumer, who must stop them on leaving early. */
export async function* readAhead<Item, T>(
  items: AsyncIterable<Item>,
  read: (item: Item) => Promise<T>,
): AsyncGenerator<T> {
  const ahead: Array<Promise<T>> = [];
  for await (const item of items) {
    const result = read(item);
    // A failure is thrown when the result is awaited, and must not count as unhandled until then.
    result.catch(() => {});
    if (ahead.push(result) === READ_AHEAD) yield await ahead.shift()!;
  }
  while (ahead.length > 0) yield await ahead.shift()!;
}
