import { z } from "zod";
import { badExpression } from "@/lib/convert/compute/errors";
import { LEAST_RECORD_BYTES } from "@/lib/convert/compute/safe-groups";
import type { ParsedExpression, Reference } from "@/lib/convert/compute/types";
import type { Wording } from "@/lib/core/errors";
import { fromJson } from "@/lib/core/json";
import * as problems from "./errors";
import { CAST_TYPES, FIXED_SIZE, LENGTHENING, SEARCHING, SHORTENING, SUBSTITUTING } from "./functions";

const MAX_GROWTH = 20_000;
/** A search through a text of this many times the shortest record is still within one call's limit. */
const MAX_SEARCHED = 256;
const MAX_DEPTH = 100;
const CLOCK_WORDS = /^(current_(date|time|timestamp)|localtime(stamp)?)$/i;
const OPERATORS = /^(OPERATOR_(NOT|IS_NULL|IS_NOT_NULL|COALESCE|TRY)|COMPARE_(NOT_)?IN)$/;

const nodeSchema = z.object({
  class: z.string(),
  type: z.string(),
  alias: z.string().optional(),
  query_location: z.number().optional(),
  query_location_length: z.number().optional(),
  column_names: z.array(z.string()).optional(),
  literal: z.object({ kind: z.string(), text: z.string().default("") }).optional(),
  function_name: z.string().optional(),
  qualified_name: z.object({ path: z.array(z.string()) }).optional(),
  type_expr: z.object({ type_name: z.string(), children: z.array(z.unknown()).default([]) }).optional(),
});
const objectSchema = z.record(z.string(), z.unknown());
type Node = z.output<typeof nodeSchema> & { operands: unknown[] };

const treeSchema = z.object({ error_message: z.string().optional(), statements: z.array(z.unknown()).default([]) });
/** Any clause besides the one value adds a key, or changes one of these. */
const statementSchema = z.strictObject({
  node: z.strictObject({
    type: z.literal("SELECT_NODE"),
    cte_map: z.strictObject({}),
    select_list: z.tuple([z.unknown()]),
    from_table: z.object({ type: z.literal("EMPTY") }),
    aggregate_handling: z.literal("STANDARD_HANDLING"),
  }),
});

/** The nodes right below a part of the tree, under whichever key, so that none goes unchecked. */
function nodesIn(part: unknown): unknown[] {
  if (typeof part !== "object" || part === null) return [];
  return Object.entries(part).flatMap(([key, child]) =>
    key === "type_expr" ? [] : objectSchema.safeParse(child).data?.class ? [child] : nodesIn(child),
  );
}

const nodeOf = (part: unknown): Node => ({ ...nodeSchema.parse(part), operands: nodesIn(part) });
const sum = (numbers: number[]): number => numbers.reduce((total, each) => total + each, 0);

/** Sizes are upper bounds, as multiples of the length of the cells that the expression reads. */
interface Value {
  size: number;
  /** With every value that it is made from. */
  total: number;
  constant?: string;
}

/** Refuses what would be unsafe even to parse, or to put in brackets. */
export function checkText(text: string): void {
  const bare = text.replace(/'[^']*'|"[^"]*"/g, "''");
  if (/(?![ \t\r\n])[\s\p{Cf}，（）‘’“”]/u.test(bare)) throw badExpression(text, problems.widePunctuation);
  // Other ways to quote would hide text from these checks.
  if (/[;$]|--|\/\*|(?<![a-z_])e'/i.test(bare) || /(?![\t\r\n])\p{Cc}|\p{Cs}/u.test(text))
    throw badExpression(text, problems.notOneValue);
  // The parser copies the x of `CASE x WHEN` for each branch, so nesting there doubles the tree at each level.
  if (
    /(?<![a-z_])case\b(?:(?!when\b)[^])*(?<![a-z_])case\b/i.test(
      bare.replace(/[\w.\P{ASCII}]when|when\P{ASCII}/giu, "_"),
    )
  )
    throw badExpression(text, problems.growsTooMuch);
}

class TreeCheck {
  readonly references: Reference[] = [];
  readonly patterns: string[] = [];
  searched = 0;

  constructor(private readonly text: string) {}

  refuse(problem: Wording): never {
    throw badExpression(this.text, problem);
  }

  visit(part: unknown, depth: number): Value {
    const node = nodeOf(part);
    if (node.alias) this.refuse(problems.notOneValue);
    if (depth > MAX_DEPTH) this.refuse(problems.growsTooMuch);
    if (node.class === "COLUMN_REF") return this.column(node);
    if (node.class === "CONSTANT") {
      const { kind, text } = node.literal!;
      const size = Buffer.byteLength(text) / LEAST_RECORD_BYTES;
      return kind === "STRING" ? { size, total: size, constant: text } : { size: Math.max(size, 1), total: size };
    }
    const isListed = ["FUNCTION", "CAST", "CASE", "COMPARISON", "CONJUNCTION", "BETWEEN"].includes(node.class);
    if (!isListed && !OPERATORS.test(node.type)) this.refuse(problems.notOneValue);
    const name = node.function_name?.toLowerCase() ?? "";
    if (name === "to_timestamp" && depth > 0) this.refuse(problems.epochNotLast);
    const operands = node.operands.map((operand) => this.visit(operand, depth + 1));
    const size = node.class === "FUNCTION" ? this.call(node, name, operands) : this.operation(node, operands);
    // The database rewrites these into forms that repeat their first operand. `split_part` also builds a list.
    const copies = node.type.endsWith("_IN")
      ? 6
      : node.class === "BETWEEN" || /^(nullif|split_part)$/.test(name)
        ? 2
        : 1;
    const totals = operands.map(({ total }, place) => total * (place === 0 || name === "split_part" ? copies : 1));
    return { size, total: size * (name === "split_part" ? 17 : 1) + sum(totals) };
  }

  private column({ column_names: names = [], query_location: at = 0, query_location_length: length = 0 }: Node): Value {
    const name = names.join(".");
    if (names.length > 1) this.refuse(problems.needsQuotes(name));
    if (CLOCK_WORDS.test(name)) this.refuse(problems.notListed(name));
    this.references.push({ name, start: at, end: at + length });
    return { size: 1, total: 1 };
  }

  private operation({ type, type_expr: cast }: Node, operands: Value[]): number {
    if (cast) {
      const isPlain = cast.children.every((child) => nodeOf(child).class === "CONSTANT");
      if (!CAST_TYPES.has(cast.type_name.toLowerCase()) || !isPlain) this.refuse(problems.notListed(cast.type_name));
    }
    const passesOne = cast !== undefined || /CASE|COALESCE|TRY/.test(type);
    return Math.max(1, ...(passesOne ? operands.map(({ size }) => size) : []));
  }

  private call({ qualified_name: path }: Node, name: string, operands: Value[]): number {
    const [subject = { size: 0, total: 0 }, sought, replacement] = operands;
    const isListed = [FIXED_SIZE, SHORTENING, LENGTHENING, SUBSTITUTING].some((list) => list.has(name));
    if (!isListed || path?.path.length !== 1) this.refuse(problems.notListed(path?.path.join(".") ?? name));
    const isLike = /~~|like/.test(name);
    if (isLike || /^(regexp_|strftime)/.test(name)) {
      const pattern = sought?.constant ?? this.refuse(problems.needsConstant(isLike ? "LIKE" : name));
      if (name.startsWith("regexp_")) this.patterns.push(pattern);
      // LIKE backtracks at each wildcard.
      const wildcards = isLike ? pattern.replace(/%+$/, "").split("%").length - 1 : 0;
      if (wildcards > 2) this.refuse(problems.tooManyWildcards);
      if (wildcards === 2) this.search(subject);
    }
    if (SEARCHING.has(name) && sought?.constant === undefined) this.search(subject);
    const together = sum(operands.map(({ size }) => size));
    if (FIXED_SIZE.has(name)) return 1;
    if (SHORTENING.has(name)) return subject.size;
    if (name === "concat_ws") return together + subject.size * operands.length;
    if (!SUBSTITUTING.has(name)) return together * LENGTHENING.get(name)!;

    const put = replacement?.constant ?? this.refuse(problems.needsConstant(name));
    const putBytes = Buffer.byteLength(put);
    if (name === "replace")
      return subject.size * Math.max(1, putBytes / (Buffer.byteLength(sought!.constant ?? "") || 1));
    // Each group that is put back is at most the whole match. With `g`, an empty match may come at every byte.
    const groups = put.split("\\").length - 1;
    const options = operands[3] && (operands[3].constant ?? "g");
    if (!options?.includes("g")) return subject.size * (1 + groups) + replacement!.size;
    this.search(subject);
    return subject.size * (1 + putBytes) + replacement!.size;
  }

  private search({ size }: Value): void {
    this.searched = Math.max(this.searched, size);
  }
}

/** Checks the syntax tree that DuckDB's own parser gives. Places are those in the parsed statement. `patterns` are its regular expressions. */
export function checkTree(text: string, json: string): ParsedExpression & { patterns: string[] } {
  const check = new TreeCheck(text);
  const { error_message: error, statements } = fromJson(treeSchema, json);
  if (error !== undefined) check.refuse(problems.unreadable(error));
  const statement = statementSchema.safeParse(statements[0]).data ?? check.refuse(problems.notOneValue);
  const { total } = check.visit(statement.node.select_list[0], 0);
  const { references, patterns, searched } = check;
  if (total > MAX_GROWTH || searched > MAX_SEARCHED) check.refuse(problems.growsTooMuch);
  return { text, references, patterns, growth: { size: Math.max(total, 1), searched } };
}
