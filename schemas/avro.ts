import avsc from "avsc";

/** An Avro schema that also carries the TypeScript type of its values, so that neither is written twice. */
export interface Shape<T> {
  readonly schema: unknown;
  readonly default?: T;
}

export type ValueOf<S> = S extends Shape<infer T> ? T : never;

export const string: Shape<string> = { schema: "string" };
export const boolean: Shape<boolean> = { schema: "boolean" };
export const int: Shape<number> = { schema: "int" };
export const double: Shape<number> = { schema: "double" };
export const bytes: Shape<Buffer> = { schema: "bytes" };
/** Milliseconds since 1970; 0 stands for never or unknown. */
export const time: Shape<number> = { schema: "long" };

export const array = <T>(items: Shape<T>): Shape<T[]> => ({ schema: { type: "array", items: items.schema } });

export const nullable = <T>(shape: Shape<T>): Shape<T | null> => ({ schema: ["null", shape.schema], default: null });

/** A field added after a release needs a default, or older records cannot be read. */
export const withDefault = <T>(shape: Shape<T>, value: T): Shape<T> => ({ ...shape, default: value });

export const enumeration = <const Symbols extends readonly string[]>(
  name: string,
  symbols: Symbols,
): Shape<Symbols[number]> => ({ schema: { type: "enum", name, symbols } });

/** avsc encodes a record twice, first to learn its size, unless it is given room enough. */
const room = Buffer.allocUnsafeSlow(1 << 20);

function encode(type: avsc.Type, value: unknown): Buffer {
  const end = type.encode(value, room);
  return end >= 0 ? Buffer.from(room.subarray(0, end)) : type.toBuffer(value);
}

export interface RecordShape<T> extends Shape<T> {
  readonly type: avsc.Type;
  /** Bare Avro, without the registry's frame. */
  encode(value: T): Buffer;
  decode(avro: Uint8Array): T;
}

export function record<Fields extends Record<string, Shape<unknown>>>(
  name: string,
  fields: Fields,
): RecordShape<{ [Name in keyof Fields]: ValueOf<Fields[Name]> }> {
  const schema = {
    type: "record",
    name,
    namespace: "freshet",
    fields: Object.entries(fields).map(([field, shape]) => ({
      name: field,
      type: shape.schema,
      ...("default" in shape && { default: shape.default }),
    })),
  };
  const type = avsc.Type.forSchema(schema as avsc.Schema);
  return {
    schema,
    type,
    encode: (value) => encode(type, value),
    decode: (avro) => type.fromBuffer(Buffer.from(avro.buffer, avro.byteOffset, avro.byteLength)),
  };
}
