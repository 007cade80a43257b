import type { Output } from "../../../platform/runner/processor.js";
import type { Context } from "../../../web/scope/context.js";
import { createIndexNow, type Notice, type Verdict } from "./index-now.js";
import { type Ping, takePing } from "./ping.js";
import { confirmSubscription, type HubCall, type Push, takePush } from "./websub.js";

export type Write = (output: Output) => Promise<void>;

/** What publishers and their hubs may ask. Each resolves once what it led to is durable. */
export interface PushOperations {
  /** False if it names nothing that is crawled. */
  takePing(ping: Ping): Promise<boolean>;
  takeIndexNow(notice: Notice): Promise<Verdict>;
  /** These two give false if there is no such subscription. */
  confirmSubscription(call: HubCall): Promise<boolean>;
  takePush(push: Push): Promise<boolean>;
}

export const createPushOperations = (context: Context, write: Write): PushOperations => ({
  takePing: (ping) => takePing(ping, context, write),
  takeIndexNow: createIndexNow(context, write),
  confirmSubscription: (call) => confirmSubscription(call, context, write),
  takePush: (push) => takePush(push, context, write),
});
