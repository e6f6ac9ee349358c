import { inRuns, type Steps } from '../../base/steps.ts';
import { pickRows, sequence } from '../../geometry/arrays.ts';
import type { Run } from '../../geometry/draft.ts';
import { Growable } from '../../geometry/growable.ts';
import { createMesh, type Mesh } from '../../geometry/mesh.ts';
import { Welder } from '../../geometry/weld-soup.ts';
import type { Content } from '../content.ts';
import { type ReadContext, runWithPauses } from '../reader.ts';
import { CUT_OFF_NOTE, meshOfDraft } from '../single-mesh.ts';
import { HASH, LOWER_CASE_BIT, LOWER_P, LOWER_S, LOWER_V, LOWER_X, SPACE } from '../text/ascii.ts';
import { decodeName, latin1 } from '../text/encoding.ts';
import { cutsOf, PieceScanner } from '../text/pieces.ts';

const TRIANGLE_BYTES = 36;

class StlParser extends PieceScanner {
  readonly positions = new Growable(Float64Array, this.text.length / 16);
  readonly faceSizes = new Growable(Uint32Array, this.text.length / 144);
  readonly runs: Run[] = [{ name: '', material: 0, firstFace: 0, firstLine: 0, firstPoint: 0 }];
  /** The vertices of the loop that is being read. */
  openCorners = 0;
  hasOnlyTriangles = true;
  /** Whether an `endsolid` is still to come. */
  isInSolid = true;

  /** One letter tells each keyword that matters: only `vertex` has a v, `loop` a p, and `solid` an s. */
  readUntil(end: number): undefined {
    const { bytes } = this;
    let { at } = this;
    while (at < end) {
      const letter = bytes[at++] | LOWER_CASE_BIT;
      if (letter < LOWER_P && letter !== HASH) continue;
      this.at = at;
      if (letter === LOWER_V && (bytes[at + 4] | LOWER_CASE_BIT) === LOWER_X) this.readVertex();
      else if (letter === LOWER_P) this.closeLoop();
      else if (letter === LOWER_S) this.readSolid();
      else if (letter === HASH && !(bytes[at - 2] > SPACE)) this.nextLine();
      at = this.at;
    }
    this.at = at;
  }

  private readVertex(): void {
    const { positions } = this;
    this.skipWord();
    const values = positions.reserve(3);
    if (this.numbers(values, positions.length, 3) < 3) values[positions.length + 2] = NaN;
    positions.length += 3;
    this.openCorners++;
  }

  private closeLoop(): void {
    if (this.openCorners === 0) return;
    if (this.openCorners !== 3) this.hasOnlyTriangles = false;
    this.faceSizes.push(this.openCorners);
    this.openCorners = 0;
    this.isInSolid = true;
  }

  /** Reads `solid`, `endsolid` or `end solid`. The name after the end starts a run too, which stays empty. */
  private readSolid(): void {
    this.at--;
    const before = latin1(this.bytes.subarray(Math.max(0, this.at - 16), this.at));
    const word = this.word();
    const isEnd = /end[ \t_-]*$/i.test(before) && word.startsWith('solid');
    const isCutStart = this.at === this.bytes.length && /[\r\n] *$/.test(before) && 'solid'.startsWith(word);
    if (!isEnd && !isCutStart && word !== 'solid') return;
    this.isInSolid = !isEnd;
    const start = this.at;
    const name = decodeName(this.name());
    // A whole file may be on one line.
    if (/\bfacet\s+normal\b/i.test(name)) this.at = start + Math.max(0, name.search(/\bfacet\s+normal\b/i));
    else this.runs.push({ ...this.runs[0], name, firstFace: this.faceSizes.length });
  }
}

export async function readTextStl(text: Content, context: ReadContext, notes: string[]): Promise<Mesh> {
  const cuts = cutsOf(text);
  const parser = new StlParser(text, cuts);
  for (let piece = 0; piece < cuts.length - 1; piece++) {
    parser.open(piece);
    await parser.inSlices(context, (end) => parser.readUntil(end));
  }
  if (parser.openCorners > 0 || parser.isInSolid) notes.push(CUT_OFF_NOTE);
  parser.positions.length -= parser.openCorners * 3;

  // Welding compares float32, so it comes after the origin has been taken off.
  const positions = parser.positions.view();
  const { faceSizes, runs } = parser;
  const draft = {
    positions,
    corners: sequence(positions.length / 3),
    faceSizes: parser.hasOnlyTriangles ? undefined : faceSizes.view(),
    runs,
    usesAllPositions: true,
  };
  const mesh = await runWithPauses(meshOfDraft(draft, notes), context);
  return runWithPauses(welded(mesh, mesh.triangles.buffer === draft.corners.buffer), context);
}

/** The positions are in the order of the triangles' corners, unless assembly had to make a new list of those. */
function* welded(mesh: Mesh, isInOrder: boolean): Steps<Mesh> {
  const { positions, triangles } = mesh;
  const listed = isInOrder ? positions : pickRows(positions, 3, triangles);
  const welder = new Welder(triangles.length / 3);
  yield* inRuns(triangles.length / 3, (from, to) => {
    const view = new DataView(listed.buffer, listed.byteOffset + from * TRIANGLE_BYTES);
    welder.add({ view, triangleCount: to - from, firstByte: 0, bytesPerTriangle: TRIANGLE_BYTES });
  });
  return createMesh({ ...mesh, positions: welder.positions(), triangles: welder.corners });
}
