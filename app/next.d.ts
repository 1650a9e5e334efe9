// Next writes the same reference to next-env.d.ts, but only once it has run.
/// <reference types="next" />
