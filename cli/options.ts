import { type Command, InvalidArgumentError } from "commander";

export interface DataOptions {
  data: string;
  config?: string;
}

export interface CrawlOptions extends DataOptions {
  delay?: number;
  perHost?: number;
}

export interface ListenOptions {
  host: string;
  port: number;
}

export interface AskOptions extends DataOptions {
  json?: boolean;
  server?: string;
}

export const wholeNumber =
  (least: number, most: number) =>
  (text: string): number => {
    const value = Number(text);
    if (!/^\d+$/.test(text) || value < least || value > most) {
      throw new InvalidArgumentError(`It must be a whole number from ${least} to ${most}.`);
    }
    return value;
  };

export const withData = (command: Command): Command =>
  command
    .option("--data <dir>", "the folder for everything that this machine stores", "./freshet-data")
    .option("--config <file>", "a settings file, in JSON or YAML (default: the one that start or crawl last had)");

export const withPace = (command: Command): Command =>
  command
    .option("--delay <ms>", "least gap between two requests to one host (default: 250)", wholeNumber(0, 3_600_000))
    .option("--per-host <n>", "requests in flight to one host (default: 2)", wholeNumber(1, 256));

export const withListening = (command: Command): Command =>
  command
    .option("--host <address>", "where the API and pages listen", "127.0.0.1")
    .option("--port <port>", "their port", wholeNumber(0, 65535), 8380);

export const withAsking = (command: Command): Command =>
  withData(command)
    .option("--server <url>", "ask this Freshet, with FRESHET_ADMIN_TOKEN, in place of the data folder's")
    .option("--json", "print JSON, for scripts");
