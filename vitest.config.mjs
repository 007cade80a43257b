import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/**/*.test.ts"],
    // These need Kafka, ClickHouse or a browser; .ci/run starts them and runs each folder by its own config.
    exclude: ["test/servers/**", "test/browser/**"],
    // chdb cannot be loaded in a worker thread.
    pool: "forks",
    setupFiles: ["test/support/seed.ts"],
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
