import { type Failure, toFailure } from "@/lib/core/errors";
import type { Input, Output, Route } from "@/server/api/client";
import { call } from "./host";

type ActionResult<Data> = { data: Data } | { error: Failure };

/** An error comes back as data, because Next hides the text of whatever is thrown. */
export function attempt<R extends Route>(route: R, input: Input<R>): Promise<ActionResult<Output<R>>> {
  return call(route, input).then(
    (data) => ({ data }),
    (error: unknown) => ({ error: toFailure(error) }),
  );
}

/** A server action is one route of the API, which checks the role and the input and writes the audit log. */
export function action<R extends Route>(route: R): (input: Input<R>) => Promise<ActionResult<Output<R>>> {
  return async (input) => attempt(route, input);
}
