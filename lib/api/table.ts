import { afterImportRoutes } from "@/lib/after-import/routes";
import { webhookRoutes } from "@/lib/alerts/routes";
import { authRoutes } from "@/lib/auth/routes";
import { datasetRoutes } from "@/lib/datasets/routes";
import { exploreRoutes } from "@/lib/explore/routes";
import { demoRoutes } from "@/lib/demo/routes";
import { importRoutes } from "@/lib/imports/routes";
import { jobRoutes } from "@/lib/jobs/routes";
import { lookupRoutes } from "@/lib/lookups/routes";
import { monitorRoutes } from "@/lib/monitor/routes";
import { operationRoutes } from "@/lib/operations/routes";
import { rejectRoutes } from "@/lib/rejects/routes";
import { sourceRoutes } from "@/lib/sources/routes";
import { uploadRoutes } from "@/lib/uploads/routes";

/** Every use case, by method and path below /api. It feeds the server, the pages, the CLI and OpenAPI. */
export const table = {
  ...operationRoutes,
  ...authRoutes,
  ...datasetRoutes,
  ...exploreRoutes,
  ...importRoutes,
  ...jobRoutes,
  ...sourceRoutes,
  ...afterImportRoutes,
  ...webhookRoutes,
  ...monitorRoutes,
  ...demoRoutes,
  ...rejectRoutes,
  ...lookupRoutes,
  ...uploadRoutes,
};
