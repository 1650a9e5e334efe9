import { z } from "zod";
import { ownerName } from "@/lib/owner";
import { defineUseCase } from "./use-case";

export const systemRoutes = {
  "GET /health": defineUseCase({
    summary: "Tell that the process is alive",
    role: "anyone",
    input: z.object({}),
    run: async (_, { services }): Promise<{ status: "ok"; instance: string }> => ({
      status: "ok",
      instance: ownerName(services.ownerToken),
    }),
  }),
};
