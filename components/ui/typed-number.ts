/**
 * Undefined for a blank field, and NaN, which a schema refuses, for other text. A number field of the browser would
 * pass such text off as blank.
 */
export function numberIn(text: string): number | undefined {
  // A Chinese input method may type full-width digits.
  return text.trim() ? Number(text.normalize("NFKC")) : undefined;
}
