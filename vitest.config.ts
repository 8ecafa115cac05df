import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/**/*.test.ts"],
    globalSetup: "test/support/build.ts",
    maxWorkers: "100%",
    // No test measures time; these only end a run that is stuck.
    testTimeout: 300_000,
    hookTimeout: 300_000,
  },
});
