import { remembered } from '../../geometry/cached.ts';
import type { Run } from '../../geometry/draft.ts';
import { Growable } from '../../geometry/growable.ts';
import { NO_VALUE } from '../../geometry/mesh.ts';
import { noSuchVertex } from '../single-mesh.ts';
import {
  LINE_FEED,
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
  ZERO,
} from '../text/ascii.ts';
import { isDigit } from '../text/characters.ts';
import { decodeName, latin1 } from '../text/encoding.ts';
import { Scanner } from '../text/scanner.ts';

/** Stored unsigned, this is past any real index, but is not NO_VALUE. */
const OUT_OF_RANGE = -2;
const PLAIN_CORNERS = 3 * 128;

/** Gathers the records of an OBJ file into flat lists, as they come. */
export class ObjParser extends Scanner {
  // The capacities fit a typical file, which then needs no copying.
  readonly positions = new Growable(Float64Array, this.bytes.length / 16);
  readonly corners = new Growable(Uint32Array, this.bytes.length / 8);
  /** Stops at the last face that is no triangle. */
  readonly faceSizes = new Growable(Uint32Array, this.bytes.length / 24);
  /** NaN for a vertex that has none. */
  readonly colors = new Growable(Float32Array);
  readonly normals = new Growable(Float32Array);
  readonly uvs = new Growable(Float32Array);
  /** These run alongside `corners`, as far as the last corner that has one. They may be out of range. */
  readonly normalIndices = new Growable(Uint32Array);
  readonly uvIndices = new Growable(Uint32Array);
  readonly lines = new Growable(Uint32Array);
  readonly points = new Growable(Uint32Array);

  readonly runs: Run[] = [{ name: '', material: 0, firstFace: 0, firstLine: 0, firstPoint: 0 }];
  /** The index of each material, by the bytes of its name. */
  readonly materials = new Map([['', 0]]);
  readonly libraries = new Set<string>();
  faceCount = 0;
  hasFreeForms = false;
  wasCutOff = false;

  private readonly row = new Float64Array(8);
  private vertexCount = 0;
  // A face may come before its vertices, so the highest index is checked at the end.
  private highestIndex = -1;
  private highestIndexAt = 0;

  readLines(end: number): undefined {
    const { bytes } = this;
    while (this.at < end) {
      const first = bytes[this.at];
      const second = bytes[this.at + 1];
      if (first === LOWER_F && second === SPACE) {
        if (this.readPlainTriangles(end)) continue;
        this.readFace(1);
      } else if (first === LOWER_V && second === SPACE) this.readVertex(1);
      else if (first === LOWER_V && second === LOWER_N) this.readTuple(2, this.normals, 3);
      else if (first === LOWER_V && second === LOWER_T) this.readTuple(2, this.uvs, 2);
      else this.readAnyRecord(this.word());
      this.nextLine();
    }
  }

  checkIndices(): void {
    if (this.highestIndex < this.vertexCount) return;
    const word = new Scanner(this.bytes, this.highestIndexAt).word().split('/')[0].slice(0, 20);
    throw this.error(noSuchVertex(word, this.vertexCount), this.highestIndexAt);
  }

  private readAnyRecord(keyword: string): void {
    if (keyword === 'usemtl') this.useMaterial(latin1(this.name()));
    else if (keyword === 'g' || keyword === 'o') this.startRun({ name: decodeName(this.name()) });
    else if (keyword === 's') this.startRun({ smoothingGroup: smoothingGroupOf(this.word()) });
    else if (keyword === 'mtllib') this.libraries.add(decodeName(this.name()));
    else if (keyword === 'l' || keyword === 'p') this.readLineOrPoints(keyword === 'l');
    else if (keyword === 'v') this.readVertex(0);
    else if (keyword === 'vn') this.readTuple(0, this.normals, 3);
    else if (keyword === 'vt') this.readTuple(0, this.uvs, 2);
    else if (keyword === 'f' || keyword === 'fo') this.readFace(0);
    else if (keyword === 'surf' || keyword === 'curv') this.hasFreeForms = true;
  }

  private readVertex(keywordLength: number): void {
    this.at += keywordLength;
    const { positions, colors } = this;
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
    this.vertexCount++;
    if (count < 6) return;
    colors.padTo(start, NaN);
    for (let k = 3; k < 6; k++) colors.push(values[start + k]);
  }

  private readTuple(keywordLength: number, list: Growable<Float32Array>, width: number): void {
    this.at += keywordLength;
    const { row } = this;
    for (let k = this.numbers(row, 0, width); k < width; k++) row[k] = 0;
    list.append(row, width);
  }

  private readFace(keywordLength: number): void {
    this.at += keywordLength;
    const { corners, faceSizes } = this;
    const start = corners.length;
    this.readCorners();
    const size = corners.length - start;
    if (size < 3 && this.isCutOff()) {
      this.wasCutOff = true;
      this.dropCornersFrom(start);
      return;
    }
    if (size !== 3) {
      faceSizes.padTo(this.faceCount, 3);
      faceSizes.push(size);
    }
    this.faceCount++;
  }

  /** Reads lines just like `f 1 2 3`, which are most of a scan, up to the first that differs. Says if there were any. */
  private readPlainTriangles(end: number): boolean {
    const { bytes, corners, vertexCount } = this;
    const values = corners.reserve(PLAIN_CORNERS);
    const first = corners.length;
    let lineStart = this.at;
    let length = first;
    while (length < first + PLAIN_CORNERS && lineStart < end && bytes[lineStart] === LOWER_F) {
      let at = lineStart + 1;
      let byte = bytes[at];
      let count = 0;
      for (; count < 3 && byte === SPACE; count++) {
        let value = 0;
        for (byte = bytes[++at]; byte >= ZERO && byte <= NINE; byte = bytes[++at]) value = value * 10 + (byte - ZERO);
        if (value === 0 || value > vertexCount) break;
        values[length + count] = value - 1;
      }
      if (byte === RETURN) byte = bytes[++at];
      if (count < 3 || byte !== LINE_FEED) break;
      lineStart = at + 1;
      length += 3;
    }
    this.at = lineStart;
    corners.length = length;
    this.faceCount += (length - first) / 3;
    return length > first;
  }

  private readLineOrPoints(isLine: boolean): void {
    const start = this.corners.length;
    this.readCorners();
    const indices = this.corners.values;
    for (let i = start + (isLine ? 1 : 0); i < this.corners.length; i++) {
      if (isLine) this.lines.push(indices[i - 1]);
      (isLine ? this.lines : this.points).push(indices[i]);
    }
    this.dropCornersFrom(start);
  }

  private dropCornersFrom(start: number): void {
    for (const list of [this.corners, this.uvIndices, this.normalIndices]) list.length = Math.min(list.length, start);
  }

  /** Appends the line's corners. Each is `position/uv/normal`, counted from 1, or back from the last one so far. */
  private readCorners(): void {
    const { bytes, corners } = this;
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
          if (at > start) this.addOptionalIndex(slot, isRelative ? -value : value);
        } else {
          const index = isRelative ? this.vertexCount - value : value - 1;
          if (!(index >= 0 && index < this.vertexCount) && !this.checkLater(value === 0 ? -1 : index, start, at))
            return;
          corners.reserve(1)[corners.length++] = index;
        }
        if (byte !== SLASH) break;
        byte = bytes[++at];
      }
    }
    this.at = at;
  }

  /** Takes note of a position index that is not in range so far. False if the file is cut off within it. */
  private checkLater(index: number, start: number, end: number): boolean {
    this.at = end;
    const hasDigits = this.bytes.subarray(start, end).some(isDigit);
    if (!hasDigits && end >= this.bytes.length) return false;
    if (!hasDigits) throw this.error('expected the number of a vertex');
    const needed = index < 0 ? Infinity : index;
    if (needed > this.highestIndex) [this.highestIndex, this.highestIndexAt] = [needed, start];
    return true;
  }

  private addOptionalIndex(slot: number, value: number): void {
    const indices = slot === 1 ? this.uvIndices : this.normalIndices;
    const index = value >= 0 ? value - 1 : value + (slot === 1 ? this.uvs.length / 2 : this.normals.length / 3);
    if (indices.length + 1 < this.corners.length) indices.padTo(this.corners.length - 1, NO_VALUE);
    indices.reserve(1)[indices.length++] = index >= 0 && index < 2 ** 31 ? index : OUT_OF_RANGE;
  }

  private useMaterial(name: string): void {
    this.startRun({ material: remembered(this.materials, name, () => this.materials.size) });
  }

  private startRun(change: Partial<Run>): void {
    const [firstFace, firstLine, firstPoint] = [this.faceCount, this.lines.length / 2, this.points.length];
    const last = this.runs[this.runs.length - 1];
    if (last.firstFace === firstFace && last.firstLine === firstLine && last.firstPoint === firstPoint) this.runs.pop();
    const { name = last.name, material = last.material, smoothingGroup = last.smoothingGroup } = change;
    this.runs.push({ name, material, smoothingGroup, firstFace, firstLine, firstPoint });
  }
}

const smoothingGroupOf = (word: string): number => (word === 'on' ? 1 : Number.parseInt(word, 10) >>> 0);
