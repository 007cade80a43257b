import { z } from "zod";
import type { AppContext } from "../context.js";
import type { Metrics } from "../metrics.js";
import { type Route, route } from "../route.js";
import { requireReady } from "../timed-search.js";

const Healthy = z.object({ status: z.literal("ok") });

export function serviceRoutes(context: AppContext, metrics: Metrics, allRoutes: () => Route[]): Route[] {
  let description: Promise<unknown> | undefined;
  return [
    route({
      method: "get",
      path: "/healthz",
      doc: { id: "checkAlive", summary: "Answer while the process is alive.", returns: Healthy },
      access: "probe",
      handle: () => ({ status: "ok" }),
    }),
    route({
      method: "get",
      path: "/readyz",
      doc: { id: "checkReady", summary: "Answer 200 once searches can be answered.", returns: Healthy, errors: [503] },
      access: "probe",
      handle() {
        requireReady(context);
        return { status: "ok" };
      },
    }),
    route({
      method: "get",
      path: "/metrics",
      doc: { id: "getMetrics", summary: "Give metrics for Prometheus.", returns: z.string() },
      type: "text/plain; version=0.0.4; charset=utf-8",
      handle: () => metrics.render(),
    }),
    route({
      method: "get",
      path: "/openapi.json",
      doc: { id: "getOpenApi", summary: "Give this description.", returns: z.looseObject({}) },
      handle() {
        description ??= import("../openapi.js").then(({ describeApi }) => describeApi(allRoutes()));
        return description;
      },
    }),
  ];
}
