import { Growable } from '../geometry/growable.ts';
import { inRuns, type Steps } from '../geometry/steps.ts';
import { counted, InputError, type Model, paced, type ReadContext } from './reader.ts';
import { CUT_OFF_NOTE, meshOfDraft, modelOfMesh } from './single-mesh.ts';
import { latin1, withoutByteOrderMark } from './text/encoding.ts';
import { Scanner } from './text/scanner.ts';

const MOST_COLUMNS = 32;
const MOST_HEADER_LINES = 100;

/** The names that a header row may give to each group of three columns. */
const HEADINGS = {
  position: [/^(x|easting|east)$/, /^(y|northing|north)$/, /^(z|elevation|elev|height)$/],
  color: [/^(r|red|rf)$/, /^(g|green|gf)$/, /^(b|blue|bf)$/],
  normal: [/^n(ormal)?_?x$/, /^n(ormal)?_?y$/, /^n(ormal)?_?z$/],
};

/** A table of points: x, y and z, perhaps with labels before them, and colors, normals or anything else after. */
class XyzParser extends Scanner {
  readonly positions = new Growable(Float64Array, this.bytes.length / 8);
  /** Every column of every row, if there are more than three. */
  readonly cells = new Growable(Float32Array);
  width = 0;
  positionColumns = [0, 1, 2];
  headings: string[] = [];
  skippedLines = 0;
  wasCutOff = false;
  private readonly row = new Float64Array(MOST_COLUMNS);

  /** Moves to the first row of points, and works out the columns from it and from the header above it. */
  readHeader(): void {
    for (let line = 0; line < MOST_HEADER_LINES && this.at < this.bytes.length; line++) {
      const start = this.at;
      this.width = this.numbers(this.row, 0, MOST_COLUMNS);
      this.nextLine();
      const isNumber = (column: number): boolean => column < this.width && !Number.isNaN(this.row[column]);
      const columns = this.namedColumns('position') ?? (isNumber(0) ? [0, 1, 2] : [1, 2, 3]);
      if (columns.every(isNumber)) {
        this.positionColumns = columns;
        this.at = start;
        return;
      }
      const headings = headingsOf(latin1(this.bytes.subarray(start, Math.min(this.at, start + 4096))));
      if (columnsOf(headings, 'position')) this.headings = headings;
    }
    throw new InputError('no geometry: no line has the three numbers of a point');
  }

  namedColumns(group: keyof typeof HEADINGS): number[] | undefined {
    return columnsOf(this.headings, group);
  }

  readRows(end: number): undefined {
    const { row, width, positions, positionColumns } = this;
    const [x, y, z] = positionColumns;
    while (this.at < end && this.findRecord()) {
      const start = this.at;
      const count = this.numbers(row, 0, width);
      if (count < width && this.isCutOff() && positions.length > 0) this.wasCutOff = true;
      else if (count < width && !this.padShortRow(start, count)) this.skippedLines++;
      else {
        positions.push(row[x]);
        positions.push(row[y]);
        positions.push(row[z]);
        if (width > 3) this.cells.append(row, width);
      }
      this.nextLine();
    }
  }

  /** A row may lack its last values. If one is missing further left, the rest would land in the wrong columns. */
  private padShortRow(start: number, count: number): boolean {
    this.row.fill(NaN, count);
    const text = latin1(this.bytes.subarray(start - 1, Math.min(this.at, start + 4096)));
    return count > Math.max(...this.positionColumns) && !/(^[,;]|[,;\t] *[,;\t])[^\d]{0,8}\d/.test(text);
  }
}

function headingsOf(line: string): string[] {
  const names = line.toLowerCase().replace(/^\s*(#|\/\/)|"|[([][^)\]]{0,40}[)\]]/g, '');
  return names
    .split(/[,;\t]/.test(names) ? /[,;\t]/ : / /)
    .map((name) => name.trim())
    .filter(Boolean);
}

function columnsOf(headings: readonly string[], group: keyof typeof HEADINGS): number[] | undefined {
  const columns = HEADINGS[group].map((pattern) => headings.findIndex((name) => pattern.test(name)));
  return columns.every((column) => column >= 0 && column < MOST_COLUMNS) ? columns : undefined;
}

function* tripleAt(
  { cells, width }: XyzParser,
  columns: readonly number[] | undefined,
): Steps<Float32Array | undefined> {
  if (!columns || columns.some((column) => column >= width)) return undefined;
  const triples = new Float32Array((cells.length / width) * 3);
  yield* inRuns(triples.length / 3, (from, to) => {
    for (let row = from; row < to; row++) {
      for (let k = 0; k < 3; k++) triples[row * 3 + k] = cells.values[row * width + columns[k]];
    }
  });
  return triples;
}

function areNormals(triples: Float32Array): boolean {
  let unitCount = 0;
  for (let i = 0; i < triples.length; i += 3) {
    if (Math.abs(triples[i] ** 2 + triples[i + 1] ** 2 + triples[i + 2] ** 2 - 1) < 0.03) unitCount++;
  }
  // Pure red, green and blue have unit length too, but a surface seldom faces only the positive axes.
  return unitCount > 0.3 * triples.length && triples.some((value) => value !== 0 && value !== 1);
}

function areColors(triples: Float32Array): boolean {
  for (let i = 0; i < triples.length; i++) {
    const value = triples[i];
    if (value < 0 || value > 65_535 || (value > 1 && !Number.isInteger(value))) return false;
  }
  return true;
}

/** Without a header, the triples after z are told by their values. A spare column is an intensity, or a last alpha. */
function* colorsAndNormals(parser: XyzParser): Steps<(Float32Array | undefined)[]> {
  const { width, cells, headings, positionColumns } = parser;
  if (headings.length >= width)
    return [
      yield* tripleAt(parser, parser.namedColumns('color')),
      yield* tripleAt(parser, parser.namedColumns('normal')),
    ];
  const first = Math.max(...positionColumns) + 1;
  const endsInAlpha = width - first === 4 && cells.view().every((value, i) => i % width !== width - 1 || value === 255);
  const start = first + ((width - first) % 3 === 1 && !endsInAlpha ? 1 : 0);
  const triples: (Float32Array | undefined)[] = [];
  for (const column of [start, start + 3]) triples.push(yield* tripleAt(parser, [column, column + 1, column + 2]));
  const normals = triples.find((values) => values && areNormals(values));
  return [triples.find((values) => values && values !== normals && areColors(values)), normals];
}

export async function readXyz(bytes: Uint8Array, context: ReadContext): Promise<Model> {
  const parser = new XyzParser(await withoutByteOrderMark(bytes));
  parser.readHeader();
  await parser.inSlices(context, (end) => parser.readRows(end));
  const notes = parser.wasCutOff ? [CUT_OFF_NOTE] : [];
  if (parser.skippedLines > 0) notes.push(`left out ${counted(parser.skippedLines, 'line')} with values missing`);
  const [colors, normals] = await paced(colorsAndNormals(parser), context);
  const draft = {
    positions: parser.positions.view(),
    normals: normals && { values: normals },
    bodyColors: colors && { values: colors },
  };
  return modelOfMesh('xyz', await paced(meshOfDraft(draft, notes), context), notes, { up: 'z' });
}
