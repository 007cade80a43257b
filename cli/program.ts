import { readFileSync } from "node:fs";
import { Command } from "commander";
import { packagePath } from "../platform/package-root.js";
import { MAX_OFFSET } from "../query-api/engine/types.js";
import { runToExit } from "./lifecycle.js";
import { wholeNumber, withAsking, withData, withListening, withPace } from "./options.js";

// Each command's code is loaded only when it runs, so that a quick one starts quickly.
const serving = () => import("./commands/serve.js");
const batch = () => import("./commands/batch.js");
const asking = () => import("./commands/ask.js");

function refuseOptionsAmong(words: string[], command: Command): void {
  const unknown = words.find((word) => /^--[\w-]+(?:=|$)/.test(word) && !process.argv.includes("--"));
  if (unknown) command.error(`unknown option '${unknown}'`);
}

function createProgram(): Command {
  const { version, description } = JSON.parse(readFileSync(packagePath("package.json"), "utf8"));
  const program = new Command("freshet").description(description).version(version).enablePositionalOptions();
  program.configureOutput({
    outputError: (text, write) =>
      write(
        `freshet: ${text
          .replace(/^error: /, "")
          .trim()
          .replaceAll("\n", " ")}\n`,
      ),
  });
  const command = (usage: string, summary: string, ...examples: string[]) =>
    program
      .command(usage)
      .description(summary)
      .addHelpText("after", `\nExamples:\n${examples.map((example) => `  freshet ${example}`).join("\n")}`);

  withListening(command("demo", "crawl a small bundled web and serve search over it", "demo --port 8400"))
    .option("--break-after <seconds>", "when its news story breaks", wholeNumber(0, 86_400), 20)
    .action(async (options) => (await import("./commands/demo.js")).demo(options));

  withListening(
    withPace(
      withData(
        command(
          "start [urls...]",
          "crawl sites, keep them fresh and serve search",
          "start https://docs.example.org/",
          "start --config freshet.yaml",
        ),
      ),
    ),
  ).action(async (urls, options) => (await serving()).start(urls, options));

  withListening(
    withPace(
      withData(
        command(
          "run <stages...>",
          "run only some stages, against Kafka and a ClickHouse server",
          "run fetch parse",
          "run pipeline",
          "run api --port 8381",
          "run web --api http://127.0.0.1:8381",
        ),
      ),
    ),
  )
    .option(
      "--slice <n>",
      "for api: hold only this slice of the pages, of those in cluster.slices",
      wholeNumber(1, 10_000),
    )
    .option("--api <url>", "for web: the address of a query node, or of their balancer")
    .action(async (stages, options, self: Command) => {
      const hasPort = self.getOptionValueSource("port") === "cli";
      await (await import("./commands/run.js")).run(stages, { ...options, hasPort });
    });

  withData(command("move", "carry a data folder's crawl to Kafka and ClickHouse servers", "move --data freshet-data"))
    .option("--json", "print the summary as JSON")
    .action(async (options) => (await import("./commands/move.js")).move(options));

  withPace(
    withData(
      command(
        "crawl [urls...]",
        "crawl sites until there is nothing left to do, then exit",
        "crawl https://docs.example.org/",
        "crawl --refresh",
      ),
    ),
  )
    .option("--refresh", "check every known page now, even those that are not due")
    .option("--json", "print the summary as JSON")
    .action(async (urls, options) => (await batch()).crawl(urls, options));

  withData(
    command(
      "import <files...>",
      "index WARC files, JSON Lines or folders",
      "import pages.jsonl crawl.warc.gz",
      "import ./site --base-url https://example.org/",
    ),
  )
    .option("--base-url <url>", "the address at which a folder is published")
    .option("--json", "print the summary as JSON")
    .action(async (files, options) => (await batch()).importPages(files, options));

  withAsking(command("reindex", "rebuild postings and links from the stored pages, with no fetch", "reindex")).action(
    async (options) => (await asking()).reindex(options),
  );

  withAsking(
    command(
      "search <query...>",
      "search",
      "search how do otters fish",
      `search '"spring flood" site:example.org' --json`,
    ),
  )
    .option("--limit <n>", "how many results", wholeNumber(1, 100), 10)
    .option("--offset <n>", "how many to skip", wholeNumber(0, MAX_OFFSET))
    .option("--site <host>", "only this host")
    .option("--lang <code>", "only this language")
    .option("--country <code>", "only pages for this country or for everywhere")
    .option("--sort <order>", "relevance or date")
    .option("--explain", "show how each score adds up")
    // One minus starts a word that is excluded.
    .allowUnknownOption()
    .action(async (words: string[], options, self: Command) => {
      refuseOptionsAmong(words, self);
      await (await asking()).search(words.join(" "), options);
    });

  withAsking(
    command(
      "sql <query>",
      "run one SELECT over the views",
      `sql "SELECT host, count() FROM pages GROUP BY host"`,
      `sql "SELECT * FROM links" --csv`,
    ),
  )
    .option("--csv", "print CSV, safe to open in a spreadsheet")
    // Two minuses start a comment.
    .allowUnknownOption()
    .allowExcessArguments()
    .action(async (query, options, self: Command) => {
      refuseOptionsAmong(self.args, self);
      if (self.args.length > 1) self.error("put the whole query in quotes");
      await (await asking()).sql(query, options);
    });

  withAsking(
    command(
      "submit <urls-or-files...>",
      "fetch URLs ahead of the rest",
      "submit https://example.org/new",
      "submit urls.csv bookmarks.html feeds.opml",
    ),
  ).action(async (items, options) => (await import("./commands/submit.js")).submit(items, options));

  withAsking(
    command("why <url>", "tell why a URL is or is not in the index", "why https://example.org/pricing"),
  ).action(async (url, options) => (await asking()).why(url, options));

  withAsking(command("status", "show how much is indexed and how much is waiting", "status", "status --json")).action(
    async (options) => (await asking()).status(options),
  );

  withAsking(
    command(
      "sources [urls...]",
      "list, add or remove sites, sitemaps and feeds",
      "sources",
      "sources --add feed https://example.org/rss.xml",
      "sources --remove https://example.org/",
    ),
  )
    .option("--add <kind>", "add the URLs as a site, sitemap or feed")
    .option("--trusted", "with --add: trust these sites")
    .option("--remove", "remove the URLs and their pages")
    .action(async (urls, options) => (await asking()).sources(urls, options));

  withAsking(
    command("dead-letters", "list the records that could not be handled", "dead-letters", "dead-letters --replay"),
  )
    .option("--replay", "send them through again")
    .action(async (options) => (await asking()).deadLetters(options));

  withAsking(
    command(
      "backup <folder>",
      "write all that is stored to a new folder, while Freshet runs or not",
      "backup backups/monday",
    ),
  ).action(async (folder, options) => (await import("./commands/backup.js")).backup(folder, options));

  withData(
    command("restore <folder>", "fill a new data folder from a backup", "restore backups/monday --data restored"),
  )
    .option("--json", "print the summary as JSON")
    .action(async (folder, options) => (await import("./commands/backup.js")).restore(folder, options));

  command(
    "settings-schema",
    "print the JSON Schema of the settings file",
    "settings-schema > freshet.schema.json",
  ).action(async () => (await import("./settings-file.js")).printSettingsSchema());

  command("topology", "print the stages and the topics between them", "topology").action(async () =>
    (await serving()).topology(),
  );

  return program;
}

export function main(): void {
  runToExit(() => createProgram().parseAsync());
}
