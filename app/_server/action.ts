import { type Failure, toFailure } from "@/lib/core/errors";
import type { Input, Output, Route } from "@/server/api/client";
import { call } from "./host";

/** An error comes back as data, because Next hides the text of whatever is thrown. */
export function attempt<R extends Route>(route: R, input: Input<R>): Promise<{ data: Output<R> } | { error: Failure }> {
  return call(route, input).then(
    (data) => ({ data }),
    (error: unknown) => ({ error: toFailure(error) }),
  );
}
