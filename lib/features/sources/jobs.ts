import { z } from "zod";
import { defineJob } from "@/lib/runtime/jobs/define-job";
import { pollProgressSchema } from "./views";

export const pollJob = defineJob("poll", { input: z.object({}), progress: pollProgressSchema });
