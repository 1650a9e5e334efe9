import type { ReadSettings } from "@/lib/core/dataset/read-settings";

/** The read setting that answers each question, by the question's error code. An answer applies to one file only. */
const ANSWERED_BY = {
  DATE_ORDER_NEEDED: "dateOrder",
  DECIMAL_MARK_NEEDED: "decimalMark",
  SECOND_HEADER: "skipAfterHeader",
  SHEET_NEEDED: "sheet",
  TABLE_NEEDED: "table",
  RECORDS_KEY_NEEDED: "records",
} as const satisfies Record<string, keyof ReadSettings>;

export type Answers = Pick<ReadSettings, (typeof ANSWERED_BY)[keyof typeof ANSWERED_BY]>;

const isAnswer = ([setting]: [string, unknown]): boolean => Object.values<string>(ANSWERED_BY).includes(setting);

export function splitAnswers<Options extends Answers>(options: Options): { answers: Answers; others: Options } {
  const entries = Object.entries(options);
  return {
    answers: Object.fromEntries(entries.filter(isAnswer)),
    others: Object.fromEntries(entries.filter((entry) => !isAnswer(entry))) as Options,
  };
}

/** The answers about which several files do not disagree. */
export function agreedAnswers(ofFiles: Answers[]): Answers {
  const given = ofFiles.flatMap((answers) => Object.entries(answers)).filter(([, value]) => value !== undefined);
  return Object.fromEntries(
    given.filter(([setting, value]) => given.every(([other, its]) => other !== setting || its === value)),
  );
}

/** The answer in `ifAsked` to the question that `code` names. Gives nothing if it has none, or one is already set. */
export function answerTo(code: string, options: Answers, ifAsked: Answers | undefined): Answers | undefined {
  const setting = Object.entries(ANSWERED_BY).find(([question]) => question === code)?.[1];
  if (!setting || options[setting] !== undefined || ifAsked?.[setting] === undefined) return undefined;
  return { [setting]: ifAsked[setting] };
}

export function withAnswerTo<Options extends Answers & { ifAsked?: Answers }>(
  code: string,
  options: Options,
): Options | undefined {
  const answer = answerTo(code, options, options.ifAsked);
  return answer && { ...options, ...answer };
}
