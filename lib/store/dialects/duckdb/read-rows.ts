import {
  DuckDBBlobVector,
  type DuckDBDataChunk,
  type DuckDBResult,
  DuckDBTypeId,
  type Json,
  JsonDuckDBValueConverter,
} from "@duckdb/node-api";
import bindings from "@duckdb/node-bindings";

/** The driver's own decoder takes a U+FEFF at the start of a text for a byte-order mark, and drops it. */
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

/** DuckDB lays text out in memory as it does a blob. */
function textsOf({ chunk, rowCount }: DuckDBDataChunk, column: number): Array<string | null> {
  const vector = DuckDBBlobVector.fromRawVector(bindings.data_chunk_get_vector(chunk, column), rowCount);
  return Array.from({ length: rowCount }, (_, row) => {
    const bytes = vector.getItemBytes(row);
    return bytes && decoder.decode(bytes);
  });
}

/** A chunk's rows as the driver's `getRowsJson` gives them, but with every text whole. */
export function rowsOf(result: DuckDBResult, chunk: DuckDBDataChunk): Json[][] {
  const columns = Array.from({ length: result.columnCount }, (_, column) =>
    result.columnTypeId(column) === DuckDBTypeId.VARCHAR
      ? textsOf(chunk, column)
      : chunk.convertColumnValues(column, JsonDuckDBValueConverter),
  );
  return Array.from({ length: chunk.rowCount }, (_, row) => columns.map((values) => values[row]!));
}

/** All of a result's rows, each as an object by column name. */
export async function readRowObjects(result: DuckDBResult): Promise<Array<Record<string, Json>>> {
  const names = result.deduplicatedColumnNames();
  return (await result.fetchAllChunks()).flatMap((chunk) =>
    rowsOf(result, chunk).map((values) => {
      const row: Record<string, Json> = {};
      names.forEach((name, column) => (row[name] = values[column]!));
      return row;
    }),
  );
}
