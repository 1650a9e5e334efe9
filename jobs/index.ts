import { forgetOldAudit } from "@/lib/auth/audit";
import { changeDataset } from "@/lib/datasets/changes/change-dataset";
import type { JobRegistry } from "@/lib/jobs/job";
import { removeIdleUploads } from "@/lib/uploads/uploads";
import { afterImportJob, releaseAfterUndo } from "./after-import";
import { alertOnEnd, catchUpOnAlerts, startDelivering } from "./alerts";
import { indexJob } from "./column-index";
import { dropJob } from "./drop";
import { enrichJob } from "./enrich";
import { forgetOldRecords, purgeLeftovers, removeOldFiles } from "./housekeeping";
import { importJob, tidyAfterImport } from "./import";
import { pollJob } from "./poll";
import { purgeJob } from "./purge";
import { queueRetention, retainJob } from "./retain";
import { undoJob } from "./undo";
import { forgetOldPolls, watchSources } from "./watch-sources";

export const jobs: JobRegistry = {
  handlers: {
    import: importJob,
    undo: undoJob,
    purge: purgeJob,
    poll: pollJob,
    afterImport: afterImportJob,
    drop: dropJob,
    index: indexJob,
    enrich: enrichJob,
    change: changeDataset,
    retain: retainJob,
  },
  afterEnd: [tidyAfterImport, releaseAfterUndo, alertOnEnd],
  housekeeping: [
    removeOldFiles,
    removeIdleUploads,
    purgeLeftovers,
    queueRetention,
    forgetOldRecords,
    forgetOldPolls,
    forgetOldAudit,
    catchUpOnAlerts,
  ],
  onStart: [watchSources, startDelivering],
};
