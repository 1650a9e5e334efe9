import { resolveFailures } from "@/lib/features/admin/monitor/failures";
import { forgetOldAudit } from "@/lib/features/auth/audit";
import { dropAbandoned } from "@/lib/features/datasets/provisional";
import { removeIdleUploads } from "@/lib/features/imports/uploads/uploads";
import type { JobRegistry } from "@/lib/runtime/jobs/job";
import { afterImportHandler, resumeAllDeliveries, resumeDeliveries } from "./after-import";
import { alertOnEnd, catchUpOnAlerts, startDelivering } from "./alerts";
import { changeHandler } from "./change";
import { keepCacheCurrent } from "./column-cache";
import { indexHandler } from "./column-index";
import { dropHandler } from "./drop";
import { enrichHandler } from "./enrich";
import { forgetOldRecords, purgeLeftovers, removeOldFiles } from "./housekeeping";
import { importHandler, tidyAfterImport } from "./import";
import { keyIndexHandler, queueKeyIndexes } from "./key-index";
import { pollHandler } from "./poll";
import { purgeHandler } from "./purge";
import { queueRetention, retainHandler } from "./retain";
import { shrinkAfterDeletes, shrinkStore } from "./shrink";
import { undoHandler } from "./undo";
import { forgetOldPolls, watchSources } from "./watch-sources";

export const jobs: JobRegistry = {
  handlers: {
    ...importHandler,
    ...undoHandler,
    ...purgeHandler,
    ...pollHandler,
    ...afterImportHandler,
    ...dropHandler,
    ...indexHandler,
    ...keyIndexHandler,
    ...enrichHandler,
    ...changeHandler,
    ...retainHandler,
  },
  afterEnd: [resolveFailures, tidyAfterImport, resumeDeliveries, alertOnEnd, shrinkAfterDeletes],
  housekeeping: [
    removeOldFiles,
    dropAbandoned,
    removeIdleUploads,
    purgeLeftovers,
    resumeAllDeliveries,
    queueRetention,
    queueKeyIndexes,
    forgetOldRecords,
    forgetOldPolls,
    forgetOldAudit,
    catchUpOnAlerts,
    shrinkStore,
  ],
  onStart: [keepCacheCurrent, watchSources, startDelivering, queueKeyIndexes],
};
