import { isDigit } from "@/lib/core/values/ascii";

const ESCAPE = 27;
const OPEN = 91;
const SEMICOLON = 59;
const M = 109;

/** The place after a terminal's code for a colour, such as `ESC[1;31m`, or `start` if none stands there. */
function afterColour(bytes: Buffer, start: number, end: number): number {
  if (bytes[start] !== ESCAPE || bytes[start + 1] !== OPEN) return start;
  let at = start + 2;
  while (at < end && (isDigit(bytes[at]!) || bytes[at] === SEMICOLON)) at++;
  return at < end && bytes[at] === M ? at + 1 : start;
}

/** Copies text without its colours to the start of `target`, and gives its length there. */
export function copyUncoloured(bytes: Buffer, start: number, end: number, target: Buffer): number {
  let length = 0;
  for (let at = start; at < end;) {
    const after = bytes[at] === ESCAPE ? afterColour(bytes, at, end) : at;
    if (after > at) at = after;
    else target[length++] = bytes[at++]!;
  }
  return length;
}

export function uncoloured(bytes: Buffer): Buffer {
  if (!bytes.includes(ESCAPE)) return bytes;
  const target = Buffer.allocUnsafeSlow(bytes.length);
  return target.subarray(0, copyUncoloured(bytes, 0, bytes.length, target));
}

/** The place in `bytes` that is `place` in the text without colours. */
export function placeAmongColours(bytes: Buffer, place: number): number {
  let at = 0;
  for (let left = place; left > 0;) {
    const after = afterColour(bytes, at, bytes.length);
    if (after === at) left--;
    at = Math.max(after, at + 1);
  }
  return at;
}
