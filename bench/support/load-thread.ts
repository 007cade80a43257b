import { exposeToParent } from "../../platform/threads.js";
import { timeRequests } from "./load.js";

const service = {
  timeRequests: (port: number, requests: string[], load: Parameters<typeof timeRequests>[2]) =>
    timeRequests(
      port,
      requests.map((request) => Buffer.from(request)),
      load,
    ),
};

export type LoadService = typeof service;
exposeToParent(service);
