import { messageOf, Unavailable } from "../errors.js";

/** An error that ClickHouse itself gave. Only its code can be trusted: the rest may quote anybody's text. */
export interface Fault {
  code: number;
  message: string;
}

/** Values that cannot be parsed, that lie out of range, or that do not fit their column. */
const BAD_DATA = [6, 25, 26, 27, 38, 41, 53, 69, 72, 117, 190, 467, 691];
/** Any exception of a library's, of which only Avro's are about the rows. */
const FROM_LIBRARY = 1001;

export function faultOf(error: unknown): Fault | undefined {
  const fault = error instanceof Unavailable ? error.cause : error;
  // Not instanceof: the embedded engine and the client each have a ClickHouseError of their own.
  if (!(fault instanceof Error && "type" in fault && "code" in fault)) return undefined;
  // The client cuts a message short where the text that it quotes looks like its end. The engine keeps it whole.
  const message = messageOf(fault.cause ?? fault).replace(/^.*?DB::Exception: |\([A-Z_]+\)\s*$/gs, "");
  return { code: Number(fault.code), message };
}

const isBadData = ({ code, message }: Fault) =>
  BAD_DATA.includes(code) || (code === FROM_LIBRARY && message.includes("avro::Exception"));

/** Only rows that can never go in are the caller's fault. Anything else is worth waiting out. */
export const translated = <T>(statement: Promise<T>): Promise<T> =>
  statement.catch((error) => {
    const fault = faultOf(error);
    if (fault && isBadData(fault)) throw error;
    throw new Unavailable(`ClickHouse: ${messageOf(error)}`, { cause: error });
  });
