// `npm start` is `freshet demo`, and `npm start -- ARGS` is `freshet start ARGS`.
import "./build.mjs";

process.argv.splice(2, 0, process.argv.length > 2 ? "start" : "demo");
await import("../dist/cli/main.cjs");
