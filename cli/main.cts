#!/usr/bin/env node
import input = require("./standard-input.cjs");

// CommonJS, because loading an ES module starts libuv's pool, after which its size is fixed. Embedded ClickHouse holds
// a thread of that pool for each statement, and DNS one for each look-up.
process.env.UV_THREADPOOL_SIZE ??= "24";
process.argv = input.setInputAside(process.argv);

void import("./program.js").then(({ main }) => main());
