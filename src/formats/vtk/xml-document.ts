// The elements of a VTK XML file, and the numbers in its arrays: "XML File Formats" in the VTK User's Guide.
import { constants } from 'node:buffer';
import { inflateSync } from 'node:zlib';
import { InputError } from '../../base/errors.ts';
import { checkDepth, checkUnpackedSize } from '../limits.ts';
import type { ReadContext } from '../reader.ts';
import { asBuffer } from '../text/encoding.ts';
import { Scanner } from '../text/scanner.ts';
import { createXmlParser } from '../text/xml-parser.ts';
import { shortName } from './dataset.ts';
import { bytesPerNumber, decodeVtkNumbers, isVtkNumberType, scanVtkNumbers, type VtkNumbers } from './numbers.ts';

export interface VtkElement {
  readonly name: string;
  readonly attributes: Record<string, string | undefined>;
  readonly children: VtkElement[];
  /** Of an array: the text between its tags, or its share of the appended data. */
  data?: Buffer;
}

const BYTES_BETWEEN_PAUSES = 1 << 20;
const [LESS_THAN, GREATER_THAN, EQUALS] = Buffer.from('<>=');

/** The parser sees only the tags. The arrays' text is far too long for it, and appended data is not even XML. */
function parseElements(bytes: Buffer): { root: VtkElement; isRaw: boolean } {
  const top: VtkElement = { name: '', attributes: {}, children: [] };
  const open = [top];
  const appended: VtkElement[] = [];
  const parser = createXmlParser({ position: false });
  let isAfterTag = false;
  parser.on('opentag', ({ name, attributes }) => {
    const element = { name, attributes, children: [] };
    open[open.length - 1].children.push(element);
    checkDepth(open.push(element));
    if (attributes.format === 'appended') appended.push(element);
    isAfterTag = true;
  });
  parser.on('closetag', () => {
    open.pop();
    isAfterTag = true;
  });
  parser.on('comment', () => {
    isAfterTag = true;
  });
  parser.on('error', ({ message }) => {
    throw new InputError(`not valid XML: ${shortName(message).replace(/\.$/, '')}`);
  });
  for (let at = Math.max(0, bytes.indexOf(LESS_THAN)); at < bytes.length; ) {
    const end = bytes.indexOf(GREATER_THAN, at) + 1;
    if (end === 0) break;
    isAfterTag = false;
    parser.write(textOfBytes(bytes.subarray(at, end), 'utf8'));
    at = end;
    const element = open[open.length - 1];
    if (element.name === 'AppendedData') {
      const isRaw = element.attributes.encoding !== 'base64';
      const data = bytes.subarray(bytes.indexOf('_', at) + 1 || bytes.length);
      shareOut(isRaw ? data : data.subarray(0, data.indexOf(LESS_THAN) >>> 0), appended, isRaw);
      return { root: top.children[0], isRaw };
    }
    if (!isAfterTag || !element.name.endsWith('Array')) continue;
    at = Math.min(bytes.indexOf(LESS_THAN, at) >>> 0, bytes.length);
    const text = bytes.subarray(end, at);
    if (!element.data || !new Scanner(element.data).findRecord()) element.data = text;
    else if (new Scanner(text).findRecord()) throw new InputError('an array is split by a comment or an element');
  }
  if (open.length > 1) throw new InputError(`the file is cut off inside <${shortName(open[open.length - 1].name)}>`);
  if (top.children.length === 0) throw new InputError('not a VTK XML file');
  shareOut(Buffer.alloc(0), appended, false);
  return { root: top.children[0], isRaw: false };
}

/** Raw data says itself how long it is. Base64 is decoded first, and so must be ended where the next array starts. */
function shareOut(data: Buffer, arrays: readonly VtkElement[], isRaw: boolean): void {
  const offsetOf = ({ attributes }: VtkElement): number => Number(attributes.offset) || 0;
  let [start, end] = [data.length, data.length];
  for (const array of arrays.toSorted((a, b) => offsetOf(b) - offsetOf(a))) {
    if (offsetOf(array) < start) [start, end] = [offsetOf(array), start];
    array.data = data.subarray(offsetOf(array), isRaw ? data.length : end);
  }
}

function textOfBytes(bytes: Buffer, encoding: BufferEncoding): string {
  if (bytes.length > constants.MAX_STRING_LENGTH)
    throw new InputError('too large: over 512 MB of base64 or markup in one piece');
  return bytes.toString(encoding);
}

/** An array's header may be encoded apart from its data, and then has padding of its own. */
function decodeBase64(text: Buffer): Buffer {
  const bytes = Buffer.alloc(Math.ceil(text.length * 0.75));
  let length = 0;
  for (let at = 0; at < text.length; ) {
    const end = text.indexOf(EQUALS, at) + 1 || text.length;
    length += bytes.write(textOfBytes(text.subarray(at, end), 'latin1'), length, 'base64');
    at = end;
  }
  return bytes.subarray(0, length);
}

export class VtkDocument {
  readonly root: VtkElement;
  private readonly isRaw: boolean;
  private readonly isBigEndian: boolean;
  private readonly fileSize: number;
  private readonly context: ReadContext;
  /** Of all arrays so far, as several can point to the same bytes. */
  private unpackedSize = 0;

  constructor(bytes: Uint8Array, context: ReadContext) {
    ({ root: this.root, isRaw: this.isRaw } = parseElements(asBuffer(bytes)));
    this.isBigEndian = this.root.attributes.byte_order === 'BigEndian';
    this.fileSize = bytes.length;
    this.context = context;
  }

  /** The first `count` numbers of an array, or else all of them. */
  async numbers(array: VtkElement, count?: number): Promise<VtkNumbers> {
    const { attributes, data = Buffer.alloc(0) } = array;
    const what = `the array "${shortName(attributes.Name ?? '')}"`;
    const type = attributes.type?.toLowerCase() ?? '';
    if (!isVtkNumberType(type)) throw new InputError(`${what} has no known type of number`);
    if (count === 0) return new Float64Array(0);
    // A scanner knows only how far it is through its own array.
    const context = { ...this.context, progress: () => this.context.progress(0.5) };
    const values = /^(binary|appended)$/.test(attributes.format ?? '')
      ? decodeVtkNumbers(await this.unpack(array, what, context), type, this.isBigEndian)
      : await scanVtkNumbers(new Scanner(data), count ?? Infinity, context);
    if (values.length < (count ?? 0)) throw new InputError(`${what} has ${values.length} of its ${count} numbers`);
    return values.subarray(0, count);
  }

  /** The header is the count of bytes or, if they are compressed, the count of blocks, two sizes and each block's. */
  private async unpack(
    { attributes, data = Buffer.alloc(0) }: VtkElement,
    what: string,
    context: ReadContext,
  ): Promise<Uint8Array> {
    const { compressor, header_type } = this.root.attributes;
    if (compressor && compressor !== 'vtkZLibDataCompressor') {
      const method = shortName(compressor.replace(/^vtk|DataCompressor$/g, ''));
      throw new InputError(`${method} compression cannot be read: save the file with zlib or without compression`);
    }
    const bytes = this.isRaw && attributes.format === 'appended' ? data : decodeBase64(data);
    const headerType = header_type === 'UInt64' ? 'uint64' : 'uint32';
    let at = 0;
    const take = (length: number): Buffer => {
      if (at + length > bytes.length) throw new InputError(`${what} is shorter than its header promises`);
      at += length;
      return bytes.subarray(at - length, at);
    };
    const header = (count: number) =>
      decodeVtkNumbers(new Uint8Array(take(count * bytesPerNumber(headerType))), headerType, this.isBigEndian);
    const [count] = header(1);
    if (!compressor) {
      const plain = take(count);
      this.spend(count);
      // A copy is aligned, and may be changed.
      return new Uint8Array(plain);
    }
    if (count === 0) return Buffer.alloc(0);
    const [blockSize, lastSize] = header(2);
    const blocks = Array.from(header(count), take);
    const size = (count - 1) * blockSize + (lastSize || blockSize);
    this.spend(size);
    const unpacked = Buffer.alloc(size);
    for (const [i, block] of blocks.entries()) {
      const start = i * blockSize;
      const length = i < count - 1 ? blockSize : size - start;
      if (inflateBlock(block, length)?.copy(unpacked, start) !== length)
        throw new InputError(`${what} is damaged: it does not unpack`);
      if ((start + length) % BYTES_BETWEEN_PAUSES < length) await context.progress(0);
    }
    return unpacked;
  }

  private spend(byteCount: number): void {
    this.unpackedSize += byteCount;
    checkUnpackedSize(this.unpackedSize, this.fileSize);
  }
}

function inflateBlock(block: Buffer, length: number): Buffer | undefined {
  try {
    return inflateSync(block, { maxOutputLength: length, chunkSize: Math.max(length + 1, 64) });
  } catch {
    return undefined;
  }
}
