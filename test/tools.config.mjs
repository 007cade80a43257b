// Tests that need more than Node: Chromium, schemathesis, or git and a package registry.
import { defineConfig } from "vitest/config";
import base from "../vitest.config.mjs";

export default defineConfig({
  test: {
    ...base.test,
    include: ["test/{browser,openapi,package}/*.test.ts"],
    exclude: [],
    fileParallelism: false,
    testTimeout: 900_000,
    expect: { poll: { timeout: 60_000 } },
  },
});
