import { formatQueryParams } from "@clickhouse/client-common";

/** SQL text in which every value has been escaped. */
export class Sql {
  constructor(readonly text: string) {}
}

type Value = Sql | string | number | boolean | readonly (string | number)[];

const render = (value: Value): string =>
  value instanceof Sql
    ? value.text
    : formatQueryParams({ value: typeof value === "string" ? value.toWellFormed() : value, wrapStringInQuotes: true });

/** Values become literals here, not query parameters, since the embedded engine runs those one query at a time. */
export const sql = (parts: TemplateStringsArray, ...values: Value[]): Sql =>
  new Sql(parts.reduce((text, part, at) => text + render(values[at - 1]) + part));
