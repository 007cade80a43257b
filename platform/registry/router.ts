import express, { type ErrorRequestHandler, type Request, type Router } from "express";
import { TOPICS, type Topic } from "../../schemas/topics.js";
import { messageOf, Unavailable } from "../errors.js";
import { ownSchemas, resolverFor, schemaId, subjectOf, type TopicSchema, typeOf } from "./schemas.js";

export interface RegistryOptions {
  /** Keeps other people's schemas where every process can read them. */
  shelf: { registeredSchemas(): Promise<TopicSchema[]>; registerSchema(added: TopicSchema): Promise<void> };
  /** Of Kafka's topics. */
  prefix: string;
  isAdminToken(token: string): boolean;
}

const COMPATIBILITY = "BACKWARD";
/** A version never changes its meaning, so other people's schemas are numbered apart from those of releases. */
const FIRST_FOREIGN_VERSION = 1001;

/** Confluent's clients act on these codes, whose first three digits are the HTTP status. */
class Refusal extends Error {
  constructor(
    readonly errorCode: number,
    message: string,
  ) {
    super(message);
  }
}

function tokenOf(request: Request): string {
  const [scheme, credentials = ""] = (request.get("authorization") ?? "").split(/ +/);
  if (scheme.toLowerCase() !== "basic") return scheme.toLowerCase() === "bearer" ? credentials : "";
  return Buffer.from(credentials, "base64").toString().replace(/^.*?:/, "");
}

function postedSchema(request: Request) {
  try {
    const { schema: text, schemaType = "AVRO" } = request.body;
    if (schemaType !== "AVRO") throw new Error("only Avro is taken");
    const schema: unknown = JSON.parse(text);
    const type = typeOf(schema);
    return { schema, type, id: schemaId(type) };
  } catch (error) {
    throw new Refusal(42201, `the schema is invalid: ${messageOf(error)}`);
  }
}

const answerRefusal: ErrorRequestHandler = (error, _request, response, _next) => {
  const code: number = error.errorCode ?? (error instanceof Unavailable ? 503 : (error.status ?? 500));
  if (code === 401) response.set("www-authenticate", 'Basic realm="Freshet"');
  const message = code >= 500 && code < 600 ? "the registry cannot answer now" : messageOf(error);
  response.status(Number(String(code).slice(0, 3))).json({ error_code: code, message });
};

/** The part of Confluent's registry API that producers and consumers use, for Freshet's own topics. */
export function registryRouter({ shelf, prefix, isAdminToken }: RegistryOptions): Router {
  const own = ownSchemas();

  function requireAdmin(request: Request): void {
    if (!isAdminToken(tokenOf(request))) throw new Refusal(401, "give the admin token, as Bearer or as a password");
  }

  function topicOf(subject: string): Topic {
    const topic = TOPICS.find(({ name }) => subjectOf(prefix, name) === subject);
    if (!topic) throw new Refusal(40401, "this registry holds only the values of Freshet's topics");
    return topic;
  }

  /** Freshet's present schema is always the latest. */
  async function versionsOf(subject: string) {
    const { name } = topicOf(subject);
    const numbered = (schemas: TopicSchema[], first: number) =>
      schemas
        .filter(({ topic }) => topic === name)
        .map(({ id, schema }, at) => ({ subject, id, version: first + at, schema: JSON.stringify(schema) }));
    return [...numbered(await shelf.registeredSchemas(), FIRST_FOREIGN_VERSION), ...numbered(own, 1)];
  }

  const router = express.Router().use(express.json({ type: () => true, limit: "100kb" }));

  router.get("/subjects", (_request, response) => {
    response.json(TOPICS.map(({ name }) => subjectOf(prefix, name)));
  });

  router.get("/schemas/ids/:id", async ({ params }, response) => {
    const withId = ({ id }: TopicSchema) => id === Number(params.id);
    const found = own.find(withId) ?? (await shelf.registeredSchemas()).find(withId);
    if (!found) throw new Refusal(40403, "no schema has this id");
    response.json({ schema: JSON.stringify(found.schema) });
  });

  router.get("/subjects/:subject/versions", async ({ params }, response) => {
    response.json((await versionsOf(params.subject)).map(({ version }) => version));
  });

  router.get("/subjects/:subject/versions/:version", async ({ params: { subject, version } }, response) => {
    const versions = await versionsOf(subject);
    const found = ["latest", "-1"].includes(version)
      ? versions.at(-1)
      : versions.find((each) => each.version === Number(version));
    if (!found) throw new Refusal(40402, "the subject has no such version");
    response.json(found);
  });

  router.post("/subjects/:subject", async (request, response) => {
    const { id } = postedSchema(request);
    const found = (await versionsOf(request.params.subject)).find((version) => version.id === id);
    if (!found) throw new Refusal(40403, "the subject has no such schema");
    response.json(found);
  });

  router.post("/subjects/:subject/versions", async (request, response) => {
    requireAdmin(request);
    const topic = topicOf(request.params.subject);
    const { schema, type, id } = postedSchema(request);
    try {
      resolverFor(topic, type);
    } catch (error) {
      throw new Refusal(409, `Freshet could not read records in this schema: ${messageOf(error)}`);
    }
    const isKnown = (await versionsOf(request.params.subject)).some((version) => version.id === id);
    if (!isKnown) await shelf.registerSchema({ topic: topic.name, id, schema });
    response.json({ id });
  });

  router.get("/config{/:subject}", (_request, response) => {
    response.json({ compatibilityLevel: COMPATIBILITY });
  });

  router.put("/config{/:subject}", (request, response) => {
    requireAdmin(request);
    if (request.body?.compatibility !== COMPATIBILITY) throw new Refusal(42203, `the rule is always ${COMPATIBILITY}`);
    response.json({ compatibility: COMPATIBILITY });
  });

  return router.use(answerRefusal);
}
