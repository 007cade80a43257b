import { readFileSync } from "node:fs";
import { STATUS_CODES } from "node:http";
import type { z } from "zod";
import { createDocument, type ZodOpenApiOperationObject, type ZodOpenApiPathsObject } from "zod-openapi";
import { packagePath } from "../../platform/package-root.js";
import { PROBLEM_TYPE } from "./problem.js";
import type { Route } from "./route.js";
import { ProblemDocument } from "./shapes.js";

const BODY_TYPES = {
  json: "application/json",
  urlencoded: "application/x-www-form-urlencoded",
  text: "text/plain",
  raw: "application/octet-stream",
};

const answer = (status: number, type: string, schema: z.ZodType) => [
  status,
  { description: STATUS_CODES[status], content: { [type.split(";")[0]]: { schema } } },
];

function describeOperation(route: Route, doc: NonNullable<Route["doc"]>): ZodOpenApiOperationObject {
  const { access, query, body } = route;
  const errors = [
    ...(query || body ? [400] : []),
    ...(query ? [431] : []),
    ...(body ? [413, 415] : []),
    ...(access === "probe" ? [] : [401, 403, 429, 503]),
    ...(doc.errors ?? []),
  ];
  return {
    operationId: doc.id,
    summary: doc.summary,
    security: access === "admin" ? [{ token: [] }] : access === "probe" ? [] : [{}, { token: [] }],
    requestParams: query && { query: query as z.ZodObject },
    requestBody: body && {
      required: !body.safeParse({}).success,
      content: { [BODY_TYPES[route.bodyFormat ?? "json"]]: { schema: body } },
    },
    responses: Object.fromEntries([
      answer(route.status ?? 200, route.type ?? "application/json", doc.returns),
      ...errors.map((status) => answer(status, PROBLEM_TYPE, ProblemDocument)),
    ]),
  };
}

export function describeApi(routes: Route[]): object {
  const { version, description } = JSON.parse(readFileSync(packagePath("package.json"), "utf8"));
  const paths: ZodOpenApiPathsObject = {};
  for (const route of routes) {
    if (route.doc) paths[route.path] = { ...paths[route.path], [route.method]: describeOperation(route, route.doc) };
  }
  return createDocument(
    {
      openapi: "3.1.0",
      info: { title: "Freshet", version, description },
      // Relative to this document, so that it holds under a proxy's path.
      servers: [{ url: "." }],
      components: { securitySchemes: { token: { type: "http", scheme: "bearer" } } },
      paths,
    },
    {
      // Answers gain fields over time, and a generated client must not refuse them.
      override({ jsonSchema, io }) {
        if (io === "output" && jsonSchema.additionalProperties === false) delete jsonSchema.additionalProperties;
      },
    },
  );
}
