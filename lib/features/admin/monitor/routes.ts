import { dismissFailure } from "./failures";
import { showBoard, showImportDetail } from "./imports";
import { actOnJob, listJobs, showJob } from "./jobs";
import { showDays, showOverview } from "./overview";

export const monitorRoutes = {
  "GET /monitor": showOverview,
  "GET /monitor/days": showDays,
  "GET /monitor/imports": showBoard,
  "GET /monitor/imports/:id": showImportDetail,
  "GET /jobs": listJobs,
  "GET /jobs/:id": showJob,
  "POST /jobs/:id/retry": actOnJob("retry"),
  "POST /jobs/:id/cancel": actOnJob("cancel"),
  "POST /jobs/:id/dismiss": dismissFailure,
};
