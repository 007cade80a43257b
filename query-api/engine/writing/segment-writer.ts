import { ByteWriter, withRoom } from "../storage/bytes.js";
import { sharesList } from "../storage/keys.js";
import { type Footer, type Kind, ROW_WIDTH, segmentPath } from "../storage/segment.js";
import { DictionaryWriter } from "./dictionary-writer.js";
import { PagedFileWriter } from "./paged-file-writer.js";
import { PostingsWriter } from "./postings-writer.js";

/** Of each form of the list in hand: where its key ends, its sketch, and how many pages have it. */
const [KEY_END, SKETCH, PAGES, FORM_WIDTH] = [0, 1, 2, 3];

/** Takes stored pages first, in the order of their rows, and then lists in the rising order of their keys. */
export class SegmentWriter {
  readonly file: PagedFileWriter;
  readonly symbols = new ByteWriter();
  private readonly postings = new PostingsWriter();
  readonly positions = this.postings.positions;
  private readonly dictionary = new DictionaryWriter();
  private readonly rows: number[] = [];
  private readonly profiles = new Map<string, number>();
  private readonly keys = new ByteWriter();
  private forms = new Int32Array(0);
  private formCount = 0;

  constructor(
    folder: string,
    readonly id: number,
    private readonly kind: Kind,
  ) {
    this.file = new PagedFileWriter(segmentPath(folder, id));
  }

  profileNumber(json: string): number {
    if (!this.profiles.has(json)) this.profiles.set(json, this.profiles.size);
    return this.profiles.get(json) as number;
  }

  /** Returns the row's number. */
  addRow(values: ArrayLike<number>): number {
    for (let column = 0; column < ROW_WIDTH; column++) this.rows.push(values[column] ?? 0);
    return this.rows.length / ROW_WIDTH - 1;
  }

  /** Whether a key may be added with no `endList` before it. */
  takes(key: Uint8Array, start: number): boolean {
    return this.formCount === 0 || sharesList(key, start, this.keys.buffer, 0);
  }

  /** Returns the form's number in its list. */
  addForm(key: Uint8Array, start: number, end: number, sketch: number): number {
    const at = FORM_WIDTH * this.formCount;
    if (at + FORM_WIDTH > this.forms.length) this.forms = withRoom(this.forms, at + FORM_WIDTH);
    this.keys.bytes(key, start, end);
    this.forms[at + KEY_END] = this.keys.length;
    this.forms[at + SKETCH] = sketch;
    this.forms[at + PAGES] = 0;
    return this.formCount++;
  }

  addPosting(row: number, form: number, text: number, label: number, positionsBytes: number): void {
    this.forms[FORM_WIDTH * form + PAGES]++;
    this.postings.add(row, form, text, label, positionsBytes);
  }

  endList(): void {
    const { dictionary, forms, keys, postings } = this;
    const extent = postings.isEmpty ? undefined : postings.flush(this.file);
    for (let at = 0, from = 0, end = FORM_WIDTH * this.formCount; extent && at < end; at += FORM_WIDTH) {
      dictionary.addKey(keys.buffer, from, forms[at + KEY_END], extent.start);
      dictionary.describe(forms[at + PAGES], forms[at + SKETCH], at + FORM_WIDTH === end ? extent : undefined);
      from = forms[at + KEY_END];
    }
    keys.length = this.formCount = 0;
  }

  finish(): void {
    const { file, kind, rows, symbols } = this;
    const dictionary = this.dictionary.finish(file);
    const symbolsAt = file.length;
    file.write(symbols.view());
    file.align();
    const footer: Footer = {
      ...{ kind, dictionary, symbolsAt, symbolsBytes: symbols.length },
      ...{ rows: rows.length / ROW_WIDTH, rowsAt: file.length, profiles: [...this.profiles.keys()] },
    };
    file.write(new Uint8Array(new Float64Array(rows).buffer));
    const tail = new ByteWriter();
    tail.utf8(JSON.stringify(footer));
    tail.uint32(tail.length);
    file.write(tail.view());
    file.finish();
  }
}
