import { defineConfig } from "vitest/config";

export default defineConfig({
  resolve: { alias: { "@": import.meta.dirname } },
  test: {
    globalSetup: "test/support/global-setup.ts",
    include: ["test/**/*.test.ts"],
    testTimeout: 120_000,
    hookTimeout: 120_000,
    // Many suites mostly wait, for a lease, a poll or a server, so three keep two cores busy.
    maxWorkers: 3,
    // Loading the product anew for each file took a tenth of the run. So a suite must undo what it spies on or fakes.
    isolate: false,
  },
});
