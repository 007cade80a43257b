import { join } from "node:path";
import { packagePath } from "../../platform/package-root.js";
import { Program, secondsFor } from "../support/program.js";

export async function crawlWithScrapy(programs: string, seeds: string[]) {
  const program = new Program(join(programs, "bin/python"), [packagePath("bench/peers/spider.py"), ...seeds]);
  const seconds = await secondsFor(() => program.finished());
  return { ...program.usage(), pagesPerSecond: Number(/pages (\d+)/.exec(program.output)?.[1]) / seconds };
}
