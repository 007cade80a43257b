import { defineConfig } from "vitest/config";
import base from "../../vitest.config.mjs";

export default defineConfig({
  test: {
    ...base.test,
    include: ["test/servers/*.test.ts"],
    exclude: [],
    globalSetup: ["test/servers/shared-kafka.ts"],
    fileParallelism: false,
    testTimeout: 300_000,
  },
});
