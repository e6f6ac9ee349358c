import type { Growable } from '../../geometry/growable.ts';
import { NO_VALUE } from '../../geometry/mesh.ts';
import type { Content } from '../content.ts';
import { noSuchVertex } from '../single-mesh.ts';
import {
  LINE_FEED,
  LOWER_CASE_BIT,
  LOWER_F,
  LOWER_N,
  LOWER_T,
  LOWER_V,
  MINUS,
  NINE,
  PLUS,
  POINT,
  RETURN,
  SLASH,
  SPACE,
  UPPER_M,
  ZERO,
} from '../text/ascii.ts';
import { isDigit, isLineEnd } from '../text/characters.ts';
import { decodeName, latin1 } from '../text/encoding.ts';
import { PieceScanner } from '../text/pieces.ts';
import { addPolypaint } from './polypaint.ts';
import { Records } from './records.ts';

/** Stored unsigned, this is past any real index, but is not NO_VALUE. */
const OUT_OF_RANGE = -2;
const PLAIN_CORNERS = 3 * 128;

/** Gathers the records of an OBJ file into flat lists, as they come. */
export class ObjParser extends PieceScanner {
  readonly records = new Records(this.text.length);
  wasCutOff = false;
  private readonly row = new Float64Array(8);

  readLines(end: number): undefined {
    const { bytes, records } = this;
    while (this.at < end) {
      const first = bytes[this.at];
      const second = bytes[this.at + 1];
      if (first === LOWER_F && second === SPACE) {
        if (this.readPlainTriangles(end)) continue;
        this.readFace(1);
      } else if (first === LOWER_V && second === SPACE) this.readVertex(1);
      else if (first === LOWER_V && second === LOWER_N) this.readTuple(2, records.normals, 3);
      else if (first === LOWER_V && second === LOWER_T) this.readTuple(2, records.uvs, 2);
      else this.readAnyRecord(this.word());
      this.nextLine();
    }
  }

  checkIndices(): void {
    const { positions, highestVertex, highestVertexAt } = this.records;
    if (highestVertex <= positions.length / 3) return;
    this.seek(highestVertexAt);
    const start = this.at;
    throw this.error(noSuchVertex(this.word().split('/')[0].slice(0, 20), positions.length / 3), start);
  }

  private readAnyRecord(keyword: string): void {
    const { records } = this;
    if (keyword === 'usemtl') records.startRun({ material: records.materialNamed(latin1(this.name())) });
    else if (keyword === 'g' || keyword === 'o') records.startRun({ name: decodeName(this.name()) });
    else if (keyword === 's') records.startRun({ smoothingGroup: smoothingGroupOf(this.word()) });
    else if (keyword === 'mtllib') records.libraries.add(decodeName(this.name()));
    else if (keyword === 'l' || keyword === 'p') this.readLineOrPoints(keyword === 'l');
    else if (keyword === 'v') this.readVertex(0);
    else if (keyword === 'vn') this.readTuple(0, records.normals, 3);
    else if (keyword === 'vt') this.readTuple(0, records.uvs, 2);
    else if (keyword === 'f' || keyword === 'fo') this.readFace(0);
    else if (keyword === 'surf' || keyword === 'curv') records.freeFormCount++;
    else if (keyword === '' && this.bytes[this.at + 1] === UPPER_M) this.readPolypaint();
  }

  private readPolypaint(): void {
    const start = this.at;
    while (!isLineEnd(this.bytes[this.at])) this.at++;
    addPolypaint(latin1(this.bytes.subarray(start, this.at)), this.records);
  }

  private readVertex(keywordLength: number): void {
    this.at += keywordLength;
    const { positions, colors } = this.records;
    // Whatever follows x, y and z lands past the list's end, and is overwritten by the next vertex.
    const values = positions.reserve(7);
    const start = positions.length;
    const count = this.numbers(values, start, 7);
    if (count < 3 && this.isCutOff()) {
      this.wasCutOff = true;
      return;
    }
    if (count < 3) values[start + 2] = NaN;
    positions.length += 3;
    if (count < 6) return;
    colors.padTo(start, NaN);
    for (let k = 3; k < 6; k++) colors.push(values[start + k]);
    if (count === 7) this.records.alphas.push(values[start + 6]);
  }

  private readTuple(keywordLength: number, list: Growable<Float32Array>, width: number): void {
    this.at += keywordLength;
    const { row } = this;
    for (let k = this.numbers(row, 0, width); k < width; k++) row[k] = 0;
    list.append(row, width);
  }

  private readFace(keywordLength: number): void {
    this.at += keywordLength;
    const { records } = this;
    const { corners, faceSizes } = records;
    const start = corners.length;
    this.readCorners(true);
    const size = corners.length - start;
    if (size < 3 && this.isCutOff()) {
      this.wasCutOff = true;
      for (const list of [corners, records.uvIndices, records.normalIndices])
        list.length = Math.min(list.length, start);
      return;
    }
    if (size !== 3) {
      faceSizes.padTo(records.faceCount, 3);
      faceSizes.push(size);
    }
    records.faceCount++;
  }

  /** Reads lines just like `f 1 2 3`, which are most of a scan, up to the first that differs. Says if there were any. */
  private readPlainTriangles(end: number): boolean {
    const { bytes, records } = this;
    const { corners } = records;
    const values = corners.reserve(PLAIN_CORNERS);
    const first = corners.length;
    let lineStart = this.at;
    let length = first;
    while (length < first + PLAIN_CORNERS && lineStart < end && bytes[lineStart] === LOWER_F) {
      let at = lineStart + 1;
      let byte = bytes[at];
      let count = 0;
      for (; count < 3 && byte === SPACE; count++) {
        const start = at + 1;
        let value = 0;
        for (byte = bytes[++at]; byte >= ZERO && byte <= NINE; byte = bytes[++at]) value = value * 10 + (byte - ZERO);
        if (value === 0) break;
        records.noteVertex(value, this.offset + start);
        values[length + count] = value - 1;
      }
      if (byte === RETURN) byte = bytes[++at];
      if (count < 3 || byte !== LINE_FEED) break;
      lineStart = at + 1;
      length += 3;
    }
    this.at = lineStart;
    corners.length = length;
    records.faceCount += (length - first) / 3;
    return length > first;
  }

  private readLineOrPoints(isLine: boolean): void {
    const { corners, lines, points } = this.records;
    const start = corners.length;
    this.readCorners(false);
    for (let i = start + (isLine ? 1 : 0); i < corners.length; i++) {
      if (isLine) lines.push(corners.values[i - 1]);
      (isLine ? lines : points).push(corners.values[i]);
    }
    corners.length = start;
  }

  /** Appends the line's corners. Each is `position/uv/normal`, counted from 1, or back from the last one so far. */
  private readCorners(isFace: boolean): void {
    const { bytes, records } = this;
    const { corners } = records;
    let { at } = this;
    for (let byte = bytes[at]; byte !== LINE_FEED; ) {
      if (byte === SPACE) byte = bytes[++at];
      if (!(byte >= ZERO && byte <= NINE)) {
        this.at = at;
        if (!this.hasMore()) return;
        at = this.at;
        byte = bytes[at];
      }
      for (let slot = 0; slot < 3; slot++) {
        const start = at;
        const isRelative = byte === MINUS;
        if (isRelative || byte === PLUS) byte = bytes[++at];
        let value = 0;
        for (; byte >= ZERO && byte <= NINE; byte = bytes[++at]) value = value * 10 + (byte - ZERO);
        if (byte === POINT) {
          do byte = bytes[++at];
          while (byte === ZERO);
          if (byte > ZERO && byte <= NINE) throw this.error('expected the number of a vertex');
        }
        if (slot > 0) {
          if (isFace && at > start) this.addOptionalIndex(slot, isRelative ? -value : value);
        } else {
          if (value === 0 && this.endsWithin(start, at)) return;
          const vertex = isRelative ? records.positions.length / 3 + 1 - value : value;
          records.noteVertex(value > 0 && vertex > 0 ? vertex : Infinity, this.offset + start);
          corners.reserve(1)[corners.length++] = vertex - 1;
        }
        if (byte !== SLASH) break;
        byte = bytes[++at];
      }
    }
    this.at = at;
  }

  /** Whether the file is cut off in the number of a vertex, before its digits. Elsewhere it must have some. */
  private endsWithin(start: number, end: number): boolean {
    this.at = end;
    if (this.bytes.subarray(start, end).some(isDigit)) return false;
    if (end < this.bytes.length) throw this.error('expected the number of a vertex');
    return true;
  }

  private addOptionalIndex(slot: number, value: number): void {
    const { records } = this;
    const { corners } = records;
    const indices = slot === 1 ? records.uvIndices : records.normalIndices;
    const index = value >= 0 ? value - 1 : value + (slot === 1 ? records.uvs.length / 2 : records.normals.length / 3);
    if (indices.length + 1 < corners.length) indices.padTo(corners.length - 1, NO_VALUE);
    indices.reserve(1)[indices.length++] = index >= 0 && index < 2 ** 31 ? index : OUT_OF_RANGE;
  }
}

const smoothingGroupOf = (word: string): number => (word === 'on' ? 1 : Number.parseInt(word, 10) >>> 0);

/** The rest of each `mtllib` line, whatever faults the other lines have. */
export function findLibraries(text: Content, cuts: readonly number[]): string[] {
  const scanner = new PieceScanner(text, cuts);
  const lines = new Set<string>();
  for (let piece = 0; piece < cuts.length - 1; piece++) {
    for (scanner.open(piece); scanner.findRecord(); scanner.nextLine()) {
      const mayMatch = (scanner.bytes[scanner.at] & ~LOWER_CASE_BIT) === UPPER_M;
      if (mayMatch && scanner.word() === 'mtllib') lines.add(decodeName(scanner.name()));
    }
  }
  return [...lines];
}
