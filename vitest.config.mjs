import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/**/*.test.ts"],
    // These need more than Node. Each folder has an npm script of its own, which .ci/run calls.
    exclude: ["test/{servers,browser,openapi,package}/**"],
    // chdb cannot be loaded in a worker thread.
    pool: "forks",
    setupFiles: ["test/support/setup.ts"],
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
