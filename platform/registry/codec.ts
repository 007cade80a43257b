import type { Topic } from "../../schemas/topics.js";

/** Puts bare Avro into the schema registry's frame, and takes it out again. */
export interface Codec {
  /** What goes before a record's Avro. */
  frameOf(topic: Topic): Buffer;
  /**
   * Gives bare Avro in the topic's present schema, whichever schema or text form the value was written in.
   * Throws `Unavailable` when the registry cannot be asked, and any other error for a value that cannot be read.
   */
  unframe(topic: Topic, value: Buffer): Buffer | Promise<Buffer>;
}
