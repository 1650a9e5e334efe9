import { useMutation, type UseMutationResult, useQueryClient } from "@tanstack/react-query";
import { useState } from "react";
import { api } from "@/components/api";
import { awaitJob } from "@/components/await-job";
import { importResultSchema } from "@/lib/core/import-result";
import type { Correction } from "@/lib/features/imports/rejects/correction";
import type { Selection } from "@/lib/features/imports/rejects/selection";
import type { JobView } from "@/lib/runtime/jobs/job-view";

interface Replayed {
  /** Records that are now loaded, and records that were rejected again. */
  loaded: number;
  rejected: number;
}

/** A corrected sheet, one corrected reject, or nothing for the selection's rejects as they are. */
type Corrected = File | Correction | undefined;

export type Replay = UseMutationResult<Replayed, Error, Corrected> & {
  /** The replay that is being waited for. */
  job?: JobView;
};

async function startReplays(selection: Selection, corrected: Corrected): Promise<Array<{ id: number }>> {
  if (!corrected) return (await api("POST /datasets/:dataset/rejects/replay", selection)).imports;
  if (!(corrected instanceof File)) return [await api("POST /imports/:id/rejects/correct", corrected)];
  const target = { dataset: selection.dataset, import: selection.import, file: corrected.name };
  return (await api("POST /datasets/:dataset/rejects/sheet", target, { body: corrected })).imports;
}

export function useReplay(selection: Selection): Replay {
  const queries = useQueryClient();
  const [job, setJob] = useState<JobView>();
  const mutation = useMutation({
    async mutationFn(corrected: Corrected) {
      const imports = await startReplays(selection, corrected);
      const sums = { loaded: 0, rejected: 0 };
      for (const { id } of imports) {
        const { result } = await awaitJob(id, setJob).finally(() => setJob(undefined));
        const { read, rejected } = importResultSchema.parse(result).counts;
        sums.loaded += read - rejected;
        sums.rejected += rejected;
      }
      return sums;
    },
    onSettled: () => queries.invalidateQueries(),
  });
  return { ...mutation, job };
}
