// The words, counts and arrays of a legacy VTK file. Its keywords are text even where its arrays are binary.
import { InputError } from '../../base/errors.ts';
import { counted } from '../../base/words.ts';
import type { ReadContext } from '../reader.ts';
import { LINE_FEED, SPACE } from '../text/ascii.ts';
import { asBuffer, latin1 } from '../text/encoding.ts';
import { Scanner } from '../text/scanner.ts';
import { shortName } from './dataset.ts';
import {
  bytesPerNumber,
  decodeVtkNumbers,
  isVtkNumberType,
  scanVtkNumbers,
  type VtkNumbers,
  type VtkNumberType,
} from './numbers.ts';

/** VTK writes its ids as 32 bits here, and `long` as wide as it is on Linux and macOS. */
const TYPE_NAMES = new Map([
  ['char', 'int8'],
  ['short', 'int16'],
  ['int', 'int32'],
  ['long', 'int64'],
  ['vtkidtype', 'int32'],
  ['float', 'float32'],
  ['double', 'float64'],
]);

/** The text ends before an array does. */
export class VtkCutOffError extends InputError {}

/** It changes the bytes of a binary file. */
export class LegacyScanner extends Scanner {
  isBinary = false;
  private readonly context: ReadContext;

  constructor(bytes: Uint8Array, context: ReadContext) {
    super(bytes);
    this.context = context;
  }

  /** The next word on any line, in lower case, or '' at the end of the file. */
  keyword(): string {
    return this.findRecord() ? this.word() : '';
  }

  /** Takes the next word only if it is this one. Binary data may follow instead, so nothing else is passed over. */
  takes(keyword: string): boolean {
    const ahead = latin1(this.bytes.subarray(this.at, this.at + 256));
    const isNext = ahead.trimStart().toLowerCase().startsWith(keyword);
    if (isNext) this.keyword();
    return isNext;
  }

  count(): number {
    const word = this.keyword();
    if (!/^\d{1,15}$/.test(word)) throw this.fault(`expected a count, but found "${shortName(word)}"`);
    return Number(word);
  }

  /** A name in its own case, with `%20` and the like decoded. */
  arrayName(): string {
    while (this.bytes[this.at] <= SPACE) this.at++;
    const start = this.at;
    this.skipWord();
    const escaped = latin1(this.bytes.subarray(start, Math.min(this.at, start + 1024)));
    const bytes = escaped.replace(/%([\da-f]{2})/gi, (_, hex) => String.fromCharCode(Number.parseInt(hex, 16)));
    return shortName(Buffer.from(bytes, 'latin1').toString());
  }

  numberType(word = this.keyword()): VtkNumberType {
    const [, unsigned, name] = /^(?:(unsigned_)|signed_|vtktype)?(.*)/s.exec(word) ?? [];
    const type = (unsigned ? 'u' : '') + (TYPE_NAMES.get(name) ?? name);
    if (!isVtkNumberType(type)) throw this.fault(`"${shortName(word)}" is not a type of number`);
    return type;
  }

  /** Numbers that are text in any file. */
  async textNumbers(count: number): Promise<Float64Array> {
    const values = await scanVtkNumbers(this, count, this.context);
    if (values.length < count) throw this.fault(`expected ${counted(count, 'number')}, but found ${values.length}`);
    return values;
  }

  /** The array that follows this line, and any metadata after it. */
  async array(count: number, type: VtkNumberType, width = 1): Promise<VtkNumbers> {
    const values = this.isBinary ? this.binaryNumbers(count, type) : await this.textNumbers(count);
    this.skipMetadata(width);
    return values;
  }

  /** They stay in the file's memory. To align them, they move back over the end of the line that announced them. */
  private binaryNumbers(count: number, type: VtkNumberType): VtkNumbers {
    this.skipLine();
    const start = this.at;
    const { length, byteOffset } = this.take(Math.ceil(count * bytesPerNumber(type)));
    const aligned = start - (byteOffset % Math.ceil(bytesPerNumber(type)));
    this.bytes.copyWithin(aligned, start, start + length);
    return decodeVtkNumbers(this.bytes.subarray(aligned, aligned + length), type, true).subarray(0, count);
  }

  /** As text, each string is a line. Otherwise the top two bits of its length say whether that takes 8, 4, 2 or 1 bytes. */
  skipStrings(count: number, width: number, isText = !this.isBinary): void {
    this.skipLine();
    for (let i = 0; i < count; i++) {
      if (this.at >= this.bytes.length) throw this.fault('an array of strings is unfinished');
      if (isText) this.skipLine();
      else
        this.take(
          this.take(8 >> (this.bytes[this.at] >> 6)).reduce((sum, byte, k) => sum * 256 + (k ? byte : byte & 0x3f), 0),
        );
    }
    this.skipMetadata(width);
  }

  /** It ends at an empty line, but the name of a component may be empty too. */
  private skipMetadata(width: number): void {
    if (!this.takes('metadata')) return;
    for (this.skipLine(); this.at < this.bytes.length; this.skipLine()) {
      const word = this.word();
      if (word === '') return;
      for (let k = 0; word === 'component_names' && k < width && this.at < this.bytes.length; k++) this.skipLine();
    }
  }

  /** Only a line feed ends a line before binary data, which may itself start with one. */
  skipLine(): void {
    if (this.isBinary) this.at = asBuffer(this.bytes).indexOf(LINE_FEED, this.at) + 1 || this.bytes.length;
    else this.nextLine();
  }

  private take(length: number): Uint8Array {
    if (this.at + length > this.bytes.length) throw new InputError('the file is shorter than its header promises');
    this.at += length;
    return this.bytes.subarray(this.at - length, this.at);
  }

  fault(message: string): InputError {
    if (this.isBinary) return new InputError(`byte ${this.at}: ${message}`);
    return this.at >= this.bytes.length ? new VtkCutOffError(`the file is cut off: ${message}`) : this.error(message);
  }
}
