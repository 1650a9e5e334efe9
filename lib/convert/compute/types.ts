import type { ColumnType, ValueType } from "@/lib/core/values/types";
import type { Growth } from "./schema";

/** A column's name in an expression, and where it stands there, in bytes of UTF-8. */
export interface Reference {
  name: string;
  start: number;
  end: number;
}

export interface ParsedExpression {
  text: string;
  references: Reference[];
  growth: Growth;
}

/** An expression with the types of what it reads. A null type is of a column that has had no value to show one. */
export interface TypedExpression {
  text: string;
  inputs: Array<{ name: string; type: ValueType | null }>;
}

/** An expression and the rows to run it on. Cells are joined, since passing each alone would cost more than the work. */
export interface Call {
  expression: TypedExpression;
  rows: number;
  /** A control character that none of the cells holds. */
  separator: number;
  /** The cells of each input as UTF-8, over an ArrayBuffer of its own. An empty cell is NULL. */
  columns: Uint8Array[];
}

export interface Evaluated {
  /**
   * A result for each row, joined by the call's separator: `=` and the value's text, `=` alone for NULL, and nothing
   * where the expression failed. It lies over an ArrayBuffer of its own.
   */
  bytes: Uint8Array;
  spentMs: number;
}

/** Runs the calls one after another. It takes their columns over, so the caller must not read those again. */
export type Evaluate = (calls: Call[]) => Promise<Evaluated[]>;

export interface Evaluator {
  /** Refuses all but one scalar expression of the listed functions. */
  parse(this: void, text: string): Promise<ParsedExpression>;
  /** Refuses an expression that does not suit its inputs' types. Null if the result is NULL of no type. */
  resultType(this: void, expression: TypedExpression): Promise<ColumnType | null>;
  evaluate: Evaluate;
}

/** A definition's expressions by their text, and what runs them. */
export interface Expressions {
  evaluator: Evaluator;
  parsed: ReadonlyMap<string, ParsedExpression>;
}
