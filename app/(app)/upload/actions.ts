"use server";

import { action } from "@/app/_server/action";

export const startImport = action("POST /uploads/:id/import");
