import { Growable } from '../../geometry/growable.ts';
import { NO_VALUE } from '../../geometry/mesh.ts';
import { SPLIT } from './paint.ts';
import { PAINT_COLUMN, RECORD_LENGTH } from './records.ts';

/** A mesh as the file lists it. The last two lists end at the last triangle that has a value. */
export class MeshLists {
  readonly positions = new Growable(Float64Array);
  readonly corners = new Growable(Uint32Array);
  readonly beams = new Growable(Uint32Array);
  /** `pid`, `p1`, `p2` and `p3` for each triangle, or NO_VALUE. */
  readonly properties = new Growable(Uint32Array);
  /** The filament painted on each triangle, or 0. */
  readonly filaments = new Growable(Uint32Array);
  hasSplitPaint = false;

  addVertices(records: Float64Array, end: number): void {
    const values = this.positions.reserve((3 * end) / RECORD_LENGTH);
    let to = this.positions.length;
    for (let at = 0; at < end; at += RECORD_LENGTH) for (let k = 0; k < 3; k++) values[to++] = records[at + k];
    this.positions.length = to;
  }

  addBeams(records: Float64Array, end: number): void {
    appendIndices(this.beams, records, 0, end, 2);
  }

  addTriangles(records: Float64Array, end: number): void {
    let triangle = this.corners.length / 3;
    appendIndices(this.corners, records, 0, end, 3);
    for (let at = 0; at < end; at += RECORD_LENGTH, triangle++) {
      if (records[at + 3] >= 0 || records[at + 4] >= 0) {
        this.properties.padTo(4 * triangle, NO_VALUE);
        appendIndices(this.properties, records, at + 3, at + RECORD_LENGTH, 4);
      }
      if (records[at + PAINT_COLUMN] > 0) {
        this.filaments.padTo(triangle, 0);
        this.filaments.push(Math.floor(records[at + PAINT_COLUMN]));
        this.hasSplitPaint ||= records[at + PAINT_COLUMN] % 1 === SPLIT;
      }
    }
  }
}

type Indices = Growable<Uint32Array>;

/** Appends `width` numbers of each record. */
function appendIndices(list: Indices, records: Float64Array, start: number, end: number, width: number): void {
  const values = list.reserve(width * Math.ceil((end - start) / RECORD_LENGTH));
  let to = list.length;
  for (let at = start; at < end; at += RECORD_LENGTH) {
    for (let i = at; i < at + width; i++)
      values[to++] = records[i] >= 0 && records[i] < NO_VALUE ? records[i] : NO_VALUE;
  }
  list.length = to;
}
