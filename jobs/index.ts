import type { JobRegistry } from "@/lib/jobs/job";
import { removeIdleUploads } from "@/lib/uploads/uploads";
import { indexJob } from "./column-index";
import { dropJob } from "./drop";
import { enrichJob } from "./enrich";
import { forgetOldRecords, purgeLeftovers, removeOldFiles } from "./housekeeping";
import { importJob, tidyAfterImport } from "./import";
import { purgeJob } from "./purge";
import { undoJob } from "./undo";

export const jobs: JobRegistry = {
  handlers: {
    import: importJob,
    undo: undoJob,
    purge: purgeJob,
    drop: dropJob,
    index: indexJob,
    enrich: enrichJob,
  },
  afterEnd: [tidyAfterImport],
  housekeeping: [removeOldFiles, removeIdleUploads, purgeLeftovers, forgetOldRecords],
  onStart: [],
};
