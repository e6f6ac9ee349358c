// The XML formats of VTK: .vtu, .vtp, .vts, .vtr and .vti, and the parallel ones, such as .pvtu, that list those.
import { InputError } from '../../base/errors.ts';
import { CELL_TYPE } from '../../geometry/cell-shapes.ts';
import type { CellList } from '../../geometry/cells.ts';
import { Growable } from '../../geometry/growable.ts';
import { checkPrimitiveCount, checkUnpackedSize } from '../limits.ts';
import { type ParsedModel, printableLine, type ReadContext } from '../reader.ts';
import { Tally } from '../tally.ts';
import { withoutByteOrderMark } from '../text/encoding.ts';
import {
  cellListOf,
  joinCellLists,
  nodeListsOf,
  POLY_DATA_TYPES,
  shortName,
  type VtkArray,
  type VtkDataset,
  type VtkGeometry,
  vtkArrayOf,
} from './dataset.ts';
import { imageAxes, latticeCells, latticePointCount, latticePoints } from './lattice.ts';
import { modelOfPieces } from './model.ts';
import { realsOf, type VtkNumbers, type VtkReals } from './numbers.ts';
import { VtkDocument, type VtkElement } from './xml-document.ts';

const POLY_DATA_LISTS = ['Verts', 'Lines', 'Polys', 'Strips'];
const ROLES = ['Scalars', 'Normals', 'TCoords'];

const childrenNamed = (parent: VtkElement | undefined, name: string): VtkElement[] =>
  parent?.children.filter((child) => child.name === name) ?? [];

const arraysIn = (piece: VtkElement, group: string): VtkElement[] =>
  childrenNamed(piece, group)[0]?.children.filter(({ name }) => name.endsWith('Array')) ?? [];

const arrayNamed = (piece: VtkElement, group: string, name: string): VtkElement | undefined =>
  arraysIn(piece, group).find(({ attributes }) => attributes.Name === name);

const numbersIn = (text: string | undefined): number[] | undefined => text?.trim().split(/\s+/).map(Number);

function countIn({ attributes }: VtkElement, name: string, usual = 0): number {
  const count = Number(attributes[name]?.trim() || usual);
  if (!Number.isSafeInteger(count) || count < 0) throw new InputError(`${name} is not a count`);
  return count;
}

function extentOfPiece({ attributes }: VtkElement): { firsts: number[]; sizes: number[] } {
  const extent = numbersIn(attributes.Extent) ?? [];
  return { firsts: [0, 2, 4].map((at) => extent[at]), sizes: [0, 2, 4].map((at) => extent[at + 1] - extent[at] + 1) };
}

async function openDataset(bytes: Uint8Array, context: ReadContext): Promise<[VtkDocument, VtkElement]> {
  const document = new VtkDocument(await withoutByteOrderMark(bytes), context);
  const [dataset] = childrenNamed(document.root, document.root.attributes.type ?? '');
  if (!dataset) throw new InputError('no geometry: the file has no VTK dataset');
  return [document, dataset];
}

/** The pieces of one model, from one file or from many. */
class Pieces {
  readonly all: VtkDataset[] = [];
  readonly tally = new Tally();
  private gridPoints = 0;
  private size = 0;

  async add(document: VtkDocument, dataset: VtkElement): Promise<void> {
    const elements = childrenNamed(dataset, 'Piece');
    // The limits are for all pieces together.
    for (const piece of elements.filter(({ attributes }) => attributes.Extent))
      this.gridPoints += latticePointCount(extentOfPiece(piece).sizes);
    latticePointCount([this.gridPoints, 1, 1]);
    for (const element of elements) {
      const piece = await new PieceReader(document, element, this.tally).read(dataset);
      this.size += Math.max(piece.cells.types.length, piece.points.length / 3);
      checkPrimitiveCount(this.size);
      this.all.push(piece);
    }
  }
}

export async function readVtkXml(bytes: Uint8Array, context: ReadContext, format: string): Promise<ParsedModel> {
  const pieces = new Pieces();
  await pieces.add(...(await openDataset(bytes, context)));
  return modelOfPieces(format, pieces.all, pieces.tally, context);
}

/** A run on many processes writes a file for each, and this one to name them. */
export async function readParallelVtk(bytes: Uint8Array, context: ReadContext, format: string): Promise<ParsedModel> {
  const [, list] = await openDataset(bytes, context);
  const pieces = new Pieces();
  for (const name of new Set(childrenNamed(list, 'Piece').flatMap(({ attributes }) => attributes.Source ?? []))) {
    const file = await context.readSideFile(name, 'piece');
    try {
      if (!file) throw new InputError('not found');
      await pieces.add(...(await openDataset(file, context)));
    } catch (error) {
      throw error instanceof InputError ? new InputError(`${printableLine(name)}: ${error.message}`) : error;
    }
  }
  return modelOfPieces(format, pieces.all, pieces.tally, context);
}

class PieceReader {
  private readonly document: VtkDocument;
  private readonly piece: VtkElement;
  private readonly tally: Tally;

  constructor(document: VtkDocument, piece: VtkElement, tally: Tally) {
    this.document = document;
    this.piece = piece;
    this.tally = tally;
  }

  async read(dataset: VtkElement): Promise<VtkDataset> {
    const geometry = await this.geometry(dataset);
    const { points, cells } = geometry;
    const pointData = await this.data('PointData', points.length / 3);
    return { ...geometry, pointData, cellData: await this.data('CellData', cells.types.length) };
  }

  private async geometry({ name, attributes }: VtkElement): Promise<VtkGeometry> {
    const { piece } = this;
    if (name === 'UnstructuredGrid' || name === 'PolyData') {
      const points = await this.points(countIn(piece, 'NumberOfPoints'));
      if (name === 'UnstructuredGrid') return { points, cells: await this.withPolyhedra(await this.cells('Cells')) };
      const lists: CellList[] = [];
      for (const [i, group] of POLY_DATA_LISTS.entries()) lists.push(await this.cells(group, POLY_DATA_TYPES[i]));
      return { points, cells: joinCellLists(lists) };
    }
    const { firsts, sizes } = extentOfPiece(piece);
    let points: VtkReals;
    if (name === 'StructuredGrid') points = await this.points(latticePointCount(sizes));
    else if (name === 'RectilinearGrid') {
      const axes: VtkNumbers[] = [];
      for (const [axis, size] of sizes.entries())
        axes.push(await this.numbers(arraysIn(piece, 'Coordinates')[axis], 'coordinates', size));
      points = latticePoints(axes);
    } else {
      const [origin, spacing, direction] = [attributes.Origin, attributes.Spacing, attributes.Direction].map(numbersIn);
      points = latticePoints(imageAxes(sizes, firsts), { origin, spacing, direction });
    }
    return { points, cells: latticeCells(sizes), boxSizes: name === 'StructuredGrid' ? undefined : sizes };
  }

  private async numbers(array: VtkElement | undefined, what: string, count?: number): Promise<VtkNumbers> {
    if (count === 0) return new Float64Array(0);
    if (!array) throw new InputError(`a piece has no array of ${what}`);
    return this.document.numbers(array, count);
  }

  private named(group: string, name: string, count?: number): Promise<VtkNumbers> {
    return this.numbers(arrayNamed(this.piece, group, name), name, count);
  }

  private async points(count: number): Promise<VtkReals> {
    return realsOf(await this.numbers(arraysIn(this.piece, 'Points')[0], 'points', count * 3));
  }

  private async cells(group: string, type?: number): Promise<CellList> {
    const count = countIn(this.piece, `NumberOf${group}`);
    const ends = await this.named(group, 'offsets', count);
    const connectivity = await this.named(group, 'connectivity', Math.max(0, Math.ceil(ends[count - 1]) || 0));
    return cellListOf(nodeListsOf(ends, connectivity), type ?? (await this.named(group, 'types', count)));
  }

  /** Puts each polyhedron's faces in place of its points, as a legacy file has them. */
  private async withPolyhedra(cells: CellList): Promise<CellList> {
    const { types, starts, nodes } = cells;
    if (!types.includes(CELL_TYPE.polyhedron)) return cells;
    const facesOf = await (arrayNamed(this.piece, 'Cells', 'faces') ? this.listedFaces() : this.sharedFaces());
    const all = new Growable(Float64Array);
    let inputLength = nodes.length;
    const ends = Float64Array.from(types, (type, cell) => {
      const runs = type === CELL_TYPE.polyhedron ? facesOf(cell) : [nodes.subarray(starts[cell], starts[cell + 1])];
      for (const run of runs) {
        inputLength++;
        checkUnpackedSize((all.length + run.length) * 8, inputLength);
        all.reserve(run.length).set(run, all.length);
        all.length += run.length;
      }
      return all.length;
    });
    return { ...nodeListsOf(ends, all.view()), types };
  }

  /** `faceoffsets` has where each cell's faces end, or -1 if it has none. */
  private async listedFaces(): Promise<(cell: number) => ArrayLike<number>[]> {
    const [faces, ends] = [await this.named('Cells', 'faces'), await this.named('Cells', 'faceoffsets')];
    let end = 0;
    return (cell) => {
      const start = end;
      end = ends[cell];
      if (!(end > start && end <= faces.length)) throw new InputError(`the faces of cell ${cell} are out of range`);
      return [faces.subarray(start, end)];
    };
  }

  /** From version 2.3 on, faces are a list of polygons, and each cell has a list of their numbers. */
  private async sharedFaces(): Promise<(cell: number) => ArrayLike<number>[]> {
    const listOf = async (ends: string, items: string): Promise<(index: number) => Uint32Array> => {
      const { starts, nodes } = nodeListsOf(await this.named('Cells', ends), await this.named('Cells', items));
      return (index) => {
        if (index + 1 >= starts.length) throw new InputError(`the array "${ends}" is too short`);
        return nodes.subarray(starts[index], starts[index + 1]);
      };
    };
    const pointsOf = await listOf('face_offsets', 'face_connectivity');
    const facesOf = await listOf('polyhedron_offsets', 'polyhedron_to_faces');
    return (cell) => {
      const faces = Array.from(facesOf(cell), pointsOf);
      return [[faces.length], ...faces.flatMap((face) => [[face.length], face])];
    };
  }

  private async data(group: string, count: number): Promise<VtkArray[]> {
    const active = childrenNamed(this.piece, group)[0]?.attributes;
    const arrays: VtkArray[] = [];
    for (const element of count > 0 ? arraysIn(this.piece, group) : []) {
      const { Name: name = '', type = '' } = element.attributes;
      if (type === 'String') {
        this.tally.add('left out {array} of text');
        continue;
      }
      const width = countIn(element, 'NumberOfComponents') || 1;
      const role = ROLES.find((each) => active[each] === name)?.toLowerCase();
      const values = await this.document.numbers(element, count * width);
      arrays.push(vtkArrayOf({ name: shortName(name), width, role }, values, type.toLowerCase()));
    }
    return arrays;
  }
}
