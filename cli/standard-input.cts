import fs = require("node:fs");
import os = require("node:os");

const STANDARD_INPUT = /^(--\w+=)?\/(?:dev\/stdin|dev\/fd\/0|proc\/self\/fd\/0)$/;

function otherPath(): string {
  try {
    return `/dev/fd/${fs.openSync("/dev/stdin", "r")}`;
  } catch (error) {
    console.error(`freshet: standard input must be a file or a pipe: ${(error as Error).message}`);
    process.exit(1);
  }
}

/**
 * Embedded ClickHouse takes whatever is on standard input for more rows of each insert, and can wait for it for ever.
 * This empties standard input, and gives the arguments with another path for what was there. No other thread may be
 * opening a file meanwhile.
 */
function setInputAside(args: string[]): string[] {
  const moved = args.map((arg, at) => {
    const isQuery = args[2] === "search" && !arg.startsWith("--") && args[at - 1] !== "--config";
    return isQuery ? arg : arg.replace(STANDARD_INPUT, (_, option = "") => option + otherPath());
  });
  fs.closeSync(0);
  fs.openSync(os.devNull, "r");
  return moved;
}

export = { setInputAside };
