import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/**/*.test.ts"],
    globalSetup: "test/support/build.ts",
    maxWorkers: "100%",
    // Loading and warming the same modules for each file takes minutes in all.
    isolate: false,
    restoreMocks: true,
    unstubEnvs: true,
    // No test measures time; these only end a run that is stuck.
    testTimeout: 300_000,
    hookTimeout: 300_000,
  },
});
