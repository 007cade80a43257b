import { createRequire } from "node:module";
import fc from "fast-check";

// As the command does, for the tests that open ClickHouse themselves.
createRequire(import.meta.url)("../../dist/cli/standard-input.cjs").setInputAside([]);

fc.configureGlobal({ seed: Number(process.env.FRESHET_TEST_SEED ?? 20270101) });
