const REUSED_UNITS = 2 ** 20;

const reused = new Uint16Array(REUSED_UNITS);

/**
 * A text with as much of a string as htmlparser2's tokenizer uses. V8 has a dozen kinds of string, and once the
 * tokenizer has met five it looks `charCodeAt` up anew for every character. Valid until the next one is made.
 */
export class CodeUnits {
  readonly length: number;
  private readonly units: Uint16Array;

  constructor(text: string) {
    this.length = text.length;
    this.units = text.length <= REUSED_UNITS ? reused : new Uint16Array(text.length);
    Buffer.from(this.units.buffer).write(text, "utf16le");
  }

  charCodeAt(at: number): number {
    return this.units[at];
  }
}
