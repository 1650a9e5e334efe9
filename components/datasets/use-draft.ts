import { useState } from "react";

export interface Draft<Value> {
  value: Value;
  /** It differs from what is stored. */
  dirty: boolean;
  set(this: void, value: Value): void;
  discard(this: void): void;
}

/** What is stored, until somebody edits it. */
export function useDraft<Value>(stored: Value): Draft<Value> {
  const [edited, setEdited] = useState<{ value: Value }>();
  const value = edited ? edited.value : stored;
  return {
    value,
    dirty: JSON.stringify(value) !== JSON.stringify(stored),
    set: (next) => setEdited({ value: next }),
    discard: () => setEdited(undefined),
  };
}
