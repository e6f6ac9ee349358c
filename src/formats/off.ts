import { InputError } from '../base/errors.ts';
import { counted } from '../base/words.ts';
import { perCorner } from '../geometry/arrays.ts';
import type { VertexData } from '../geometry/attributes.ts';
import { Growable } from '../geometry/growable.ts';
import { type Attribute, NO_VALUE } from '../geometry/mesh.ts';
import { FACE_COLORS_NOTE, normalizeAlphas, varies } from './colors.ts';
import { checkPrimitiveCount } from './limits.ts';
import { type ParsedModel, type ReadContext, runWithPauses } from './reader.ts';
import { CUT_OFF_NOTE, meshOfDraft, modelOfMesh, noSuchVertex, SPARE_LINES_NOTE } from './single-mesh.ts';
import { Tally } from './tally.ts';
import { LINE_FEED } from './text/ascii.ts';
import { latin1, withoutByteOrderMark } from './text/encoding.ts';
import { withoutCutNumber } from './text/last-lines.ts';
import { Scanner } from './text/scanner.ts';

/** A vertex is x, y and z, and then what the letters before `OFF` announce: w (4), a normal (N), a color (C), s and t. */
class OffParser extends Scanner {
  readonly positions = new Growable(Float64Array, this.bytes.length / 16);
  readonly corners = new Growable(Uint32Array, this.bytes.length / 8);
  readonly faceSizes = new Growable(Uint32Array, this.bytes.length / 24);
  readonly normals = new Growable(Float32Array);
  readonly vertexColors = new Growable(Float32Array);
  readonly faceColors = new Growable(Float32Array);
  /** One for each of those colors, up to the last that has one. */
  readonly vertexAlphas = new Growable(Float32Array);
  readonly faceAlphas = new Growable(Float32Array);
  readonly skipped = new Tally();
  readonly colorOfFace = new Growable(Uint32Array);
  readonly lines = new Growable(Uint32Array);
  readonly points = new Growable(Uint32Array);
  vertexCount = 0;
  /** Vertices and faces. */
  recordsLeft = 0;
  hasUnevenVertices = false;

  private readonly record = new Growable(Float64Array, 256);
  private vertexWidth = 0;
  private hasWeights = false;
  private hasNormals = false;
  private hasColors = false;
  /** If the file is binary, its numbers are big-endian int32 and float32. */
  private binary?: DataView;

  readHeader(): void {
    this.findRecord();
    const [keyword = '', prefix = ''] =
      /^([stcn4]*)off/i.exec(latin1(this.bytes.subarray(this.at, this.at + 12))) ?? [];
    this.at += keyword.length;
    this.hasWeights = prefix.includes('4');
    this.hasNormals = prefix.includes('N');
    this.hasColors = /c/i.test(prefix) || keyword.length === 3;
    const afterKeyword = this.at;
    const isBinary = this.word() === 'binary';
    const { record, bytes } = this;
    const skipped = prefix.endsWith('n') ? 1 : 0;
    if (isBinary) {
      // Only a line feed ends the line, as the next byte may look like a return.
      this.at = bytes.indexOf(LINE_FEED, this.at) + 1 || bytes.length;
      this.binary = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
      const extras = [this.hasWeights && 1, this.hasNormals && 3, /c/i.test(prefix) && 4, /st/i.test(prefix) && 2];
      this.vertexWidth = extras.reduce<number>((sum, width) => sum + Number(width), 3);
      this.hasColors = /c/i.test(prefix);
      this.appendBinary(skipped + 3, 'getInt32');
    } else {
      this.at = afterKeyword;
      this.bytes = withoutCutNumber(bytes);
      while (record.length < skipped + 2 && this.findRecord()) this.appendLine(record);
    }
    const [vertexCount, faceCount] = record.view().subarray(skipped);
    if (![vertexCount, faceCount].every((count) => Number.isInteger(count) && count >= 0)) {
      throw this.error('expected the counts of vertices and faces', this.at - 1);
    }
    if (skipped && record.values[0] !== 3) throw new InputError('only OFF files of three dimensions are supported');
    checkPrimitiveCount(Math.max(vertexCount, faceCount));
    this.vertexCount = vertexCount;
    this.recordsLeft = vertexCount + faceCount;
  }

  readRecords(end: number): boolean {
    if (this.binary) return this.readBinaryRecords(end);
    const { record } = this;
    while (this.recordsLeft > 0 && this.at < end && this.findRecord()) {
      record.length = 0;
      this.appendLine(record);
      const isVertex = this.positions.length < this.vertexCount * 3;
      if (this.at > this.bytes.length && !this.isWhole(isVertex)) return true;
      if (isVertex) this.addVertex(record.values, record.length);
      else this.addFace(record.values, record.length);
      this.recordsLeft--;
    }
    return this.recordsLeft === 0;
  }

  /** A face may have no color, but among faces that have one it does not have a part of one. */
  private isWhole(isVertex: boolean): boolean {
    const { length, values } = this.record;
    if (isVertex) return length >= (this.vertexWidth || 3);
    const channels = length - values[0] - 1;
    return channels === 0 || channels >= (this.faceColors.length > 0 ? 3 : 1);
  }

  /** A face has a count and its indices, and then a count and the numbers of its color. */
  private readBinaryRecords(end: number): boolean {
    const { record } = this;
    // At the file's end this goes on, to fail if records are missing.
    for (; this.recordsLeft > 0 && (this.at < end || this.at === this.bytes.length); this.recordsLeft--) {
      record.length = 0;
      if (this.positions.length < this.vertexCount * 3) {
        this.appendBinary(this.vertexWidth, 'getFloat32');
        this.addVertex(record.values, record.length);
        continue;
      }
      this.appendBinary(1, 'getInt32');
      this.appendBinary(record.values[0] + 1, 'getInt32');
      this.appendBinary(record.values[--record.length], 'getFloat32');
      this.addFace(record.values, record.length);
    }
    return this.recordsLeft === 0;
  }

  private appendBinary(count: number, read: 'getInt32' | 'getFloat32'): void {
    if (!this.binary || count < 0 || this.at + 4 * count > this.bytes.length) {
      throw this.error('cut off: the file is shorter than its counts promise');
    }
    for (let k = 0; k < count; k++, this.at += 4) this.record.push(this.binary[read](this.at));
  }

  override error(message: string, at = this.at): InputError {
    return this.binary ? new InputError(`byte ${at}: ${message}`) : super.error(message, at);
  }

  private addVertex(values: Float64Array, count: number): void {
    this.vertexWidth ||= count;
    if (count !== this.vertexWidth) this.hasUnevenVertices = true;
    if (count < 3) values[2] = NaN;
    for (let k = 0; this.hasWeights && k < 3; k++) values[k] /= values[3];
    let next = this.hasWeights ? 4 : 3;
    for (let k = 0; this.hasNormals && k < 3; k++, next++) this.normals.push(next < count ? values[next] : NaN);
    if (this.hasColors && count >= next + 3) {
      this.vertexColors.padTo(this.positions.length, NaN);
      for (let k = 0; k < 3; k++) this.vertexColors.push(values[next + k]);
      // Five more numbers are a color with s and t.
      if (count === next + 4 || count === next + 6)
        setLastAlpha(this.vertexAlphas, this.vertexColors, values[next + 3]);
    }
    this.positions.append(values, 3);
  }

  /** A size, that many indices, and perhaps a color. One or two indices make a point or a line. */
  private addFace(values: Float64Array, count: number): void {
    const size = values[0] | 0;
    if (size !== values[0] || size < 0 || size >= count)
      throw this.error('expected a count and that many vertex numbers', this.at - 1);
    const list = size > 2 ? this.corners : size === 2 ? this.lines : this.points;
    for (let k = 1; k <= size; k++) {
      const index = values[k] | 0;
      if (index !== values[k] || index < 0 || index >= this.vertexCount) {
        throw this.error(noSuchVertex(values[k], this.vertexCount), this.at - 1);
      }
      list.push(index);
    }
    const channels = count - size - 1;
    if (size < 3) {
      if (channels > 0) this.skipped.add(`ignored the color of {${size === 2 ? 'line' : 'point'}}`);
      return;
    }
    if (channels === 1) this.skipped.add('ignored the color map index of {face}');
    if (channels >= 3) {
      this.colorOfFace.padTo(this.faceSizes.length, NO_VALUE);
      this.colorOfFace.push(this.faceColors.length / 3);
      for (let k = 1; k <= 3; k++) this.faceColors.push(values[size + k]);
      if (channels === 4) setLastAlpha(this.faceAlphas, this.faceColors, values[count - 1]);
    }
    this.faceSizes.push(size);
  }
}

function setLastAlpha(alphas: Growable<Float32Array>, colors: Growable<Float32Array>, alpha: number): void {
  alphas.padTo(colors.length / 3 - 1, NaN);
  alphas.push(alpha);
}

function withAlphas(bodyColors: Attribute, alphas: Growable<Float32Array>): VertexData {
  if (alphas.length === 0) return { bodyColors };
  alphas.padTo(bodyColors.values.length / 3, NaN);
  return { bodyColors, alphas: normalizeAlphas({ values: alphas.view(), indices: bodyColors.indices }) };
}

/** Vertex colors come first, unless they never vary and the faces have colors too. */
function colorsOf(parser: OffParser): VertexData {
  const { vertexColors, faceColors, colorOfFace, faceSizes, positions, skipped } = parser;
  if (vertexColors.length > 0 && (faceColors.length === 0 || varies(vertexColors.view()))) {
    if (varies(faceColors.view())) skipped.add(FACE_COLORS_NOTE, faceColors.length / 3);
    vertexColors.padTo(positions.length, NaN);
    return withAlphas({ values: vertexColors.view() }, parser.vertexAlphas);
  }
  if (faceColors.length === 0) return {};
  colorOfFace.padTo(faceSizes.length, NO_VALUE);
  const indices = perCorner(colorOfFace.view(), faceSizes.view());
  return withAlphas({ values: faceColors.view(), indices }, parser.faceAlphas);
}

export async function readOff(bytes: Uint8Array, context: ReadContext): Promise<ParsedModel> {
  const parser = new OffParser(await withoutByteOrderMark(bytes));
  parser.readHeader();
  await parser.inSlices(context, (end) => parser.readRecords(end));
  if (parser.recordsLeft > 0 && parser.hasUnevenVertices) {
    throw new InputError(
      `the header promises ${counted(parser.vertexCount, 'vertex', 'vertices')}, but the file has fewer`,
    );
  }
  const notes = parser.recordsLeft > 0 ? [CUT_OFF_NOTE] : [];
  if (parser.recordsLeft === 0 && parser.findRecord()) notes.push(SPARE_LINES_NOTE);
  const draft = {
    positions: parser.positions.view(),
    corners: parser.corners.view(),
    faceSizes: parser.faceSizes.view(),
    lines: parser.lines.view(),
    points: parser.points.view(),
    normals: parser.normals.length > 0 ? { values: parser.normals.view() } : undefined,
    ...colorsOf(parser),
  };
  notes.push(...parser.skipped.notes());
  return modelOfMesh('off', await runWithPauses(meshOfDraft(draft, notes), context), notes);
}
