/** A list of 32-bit integers that grows. `values` is longer than the list, and is replaced as it grows. */
export class IntList {
  length = 0;
  values: Int32Array;

  constructor(expected = 0) {
    this.values = new Int32Array(expected + 16);
  }

  push(value: number): void {
    if (this.length === this.values.length) {
      const larger = new Int32Array(Math.ceil(this.length * 1.5));
      larger.set(this.values);
      this.values = larger;
    }
    this.values[this.length++] = value;
  }
}
