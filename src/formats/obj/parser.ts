import type { Run } from '../../geometry/draft.ts';
import { Growable } from '../../geometry/growable.ts';
import { NO_VALUE } from '../../geometry/mesh.ts';
import { noSuchVertex } from '../single-mesh.ts';
import { decodeName, latin1 } from '../text/encoding.ts';
import { Scanner } from '../text/scanner.ts';

const SPACE = 32;
const MINUS = 45;
const SLASH = 47;
const ZERO = 48;
const NINE = 57;
const F = 102;
const N = 110;
const T = 116;
const V = 118;

/** The index that follows any real one. It stands for an index that can point nowhere, such as 0. */
const OUT_OF_RANGE = NO_VALUE - 1;

/** Gathers the records of an OBJ file into flat lists, as they come. */
export class ObjParser extends Scanner {
  // The capacities fit a typical file, which then needs no copying.
  readonly positions = new Growable(Float64Array, this.bytes.length / 16);
  readonly corners = new Growable(Uint32Array, this.bytes.length / 8);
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
  hasFreeForms = false;
  wasCutOff = false;

  private readonly row = new Float64Array(8);
  // A face may come before its vertices, so the highest index is checked at the end.
  private highestIndex = -1;
  private highestIndexAt = 0;

  readLines(end: number): undefined {
    const { bytes } = this;
    while (this.at < end) {
      if (this.hasMore()) {
        const first = bytes[this.at];
        const second = bytes[this.at + 1];
        if (first === V && second <= SPACE) this.readVertex(1);
        else if (first === F && second <= SPACE) this.readFace(1);
        else if (first === V && second === N) this.readTuple(2, this.normals, 3);
        else if (first === V && second === T) this.readTuple(2, this.uvs, 2);
        else this.readRareRecord(this.word());
      }
      this.nextLine();
    }
  }

  checkIndices(): void {
    const count = this.positions.length / 3;
    if (this.highestIndex < count) return;
    const word = new Scanner(this.bytes, this.highestIndexAt).word().split('/')[0].slice(0, 20);
    throw this.error(noSuchVertex(word, count), this.highestIndexAt);
  }

  private readRareRecord(keyword: string): void {
    if (keyword === 'usemtl') this.useMaterial(latin1(this.name()));
    else if (keyword === 'g' || keyword === 'o') this.startRun({ name: decodeName(this.name()) });
    else if (keyword === 's') this.startRun({ smoothingGroup: smoothingGroupOf(this.word()) });
    else if (keyword === 'mtllib') this.libraries.add(decodeName(this.name()));
    else if (keyword === 'l' || keyword === 'p') this.readLineOrPoints(keyword === 'l');
    else if (keyword === 'v') this.readVertex(0);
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
    const { bytes, corners } = this;
    const start = corners.length;
    while (this.hasMore()) {
      const position = this.readPositionIndex();
      if (position === NO_VALUE) break;
      if (bytes[this.at] === SLASH) this.readOptionalIndex(this.uvIndices, this.uvs.length / 2);
      if (bytes[this.at] === SLASH) this.readOptionalIndex(this.normalIndices, this.normals.length / 3);
      corners.push(position);
    }
    if (corners.length - start >= 3 || !this.isCutOff()) this.faceSizes.push(corners.length - start);
    else this.dropCutOffFace(start);
  }

  private dropCutOffFace(start: number): void {
    for (const list of [this.corners, this.uvIndices, this.normalIndices]) list.length = Math.min(list.length, start);
    this.wasCutOff = true;
  }

  private readLineOrPoints(isLine: boolean): void {
    for (let previous = NO_VALUE; this.hasMore(); this.skipWord()) {
      const position = this.readPositionIndex();
      if (position === NO_VALUE) break;
      if (!isLine) this.points.push(position);
      else if (previous !== NO_VALUE) for (const end of [previous, position]) this.lines.push(end);
      previous = position;
    }
  }

  /** NO_VALUE only where the file is cut off. */
  private readPositionIndex(): number {
    const start = this.at;
    const index = this.readIndex(this.positions.length / 3);
    if (index <= this.highestIndex) return index;
    if (index === NO_VALUE && this.at >= this.bytes.length) return NO_VALUE;
    if (index === NO_VALUE) throw this.error('expected the number of a vertex');
    this.highestIndex = index;
    this.highestIndexAt = start;
    return index;
  }

  private readOptionalIndex(indices: Growable<Uint32Array>, count: number): void {
    this.at++;
    const index = this.readIndex(count);
    if (index === NO_VALUE) return;
    indices.padTo(this.corners.length, NO_VALUE);
    indices.push(index);
  }

  /** Indices count from 1, or back from the last of the `count` entries so far. NO_VALUE if there are no digits. */
  private readIndex(count: number): number {
    const { bytes } = this;
    let { at } = this;
    const isRelative = bytes[at] === MINUS;
    if (isRelative) at++;
    const start = at;
    let value = 0;
    for (let byte = bytes[at]; byte >= ZERO && byte <= NINE; byte = bytes[++at]) value = value * 10 + (byte - ZERO);
    this.at = at;
    if (at === start) return NO_VALUE;
    const index = isRelative ? count - value : value - 1;
    return value > 0 && index >= 0 && index < OUT_OF_RANGE ? index : OUT_OF_RANGE;
  }

  private useMaterial(name: string): void {
    if (!this.materials.has(name)) this.materials.set(name, this.materials.size);
    this.startRun({ material: this.materials.get(name) });
  }

  private startRun(change: Partial<Run>): void {
    const [firstFace, firstLine, firstPoint] = [this.faceSizes.length, this.lines.length / 2, this.points.length];
    const last = this.runs[this.runs.length - 1];
    if (last.firstFace === firstFace && last.firstLine === firstLine && last.firstPoint === firstPoint) this.runs.pop();
    this.runs.push({ ...last, ...change, firstFace, firstLine, firstPoint });
  }
}

const smoothingGroupOf = (word: string): number => (word === 'on' ? 1 : Number.parseInt(word, 10) >>> 0);
