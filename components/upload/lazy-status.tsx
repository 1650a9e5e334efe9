"use client";

import dynamic from "next/dynamic";

// Every page has these, and none should wait for them.
export const UploadStatus = dynamic(() => import("./upload-status").then((module) => module.UploadStatus), {
  ssr: false,
});
export const UploadWatcher = dynamic(() => import("./upload-status").then((module) => module.UploadWatcher), {
  ssr: false,
});
