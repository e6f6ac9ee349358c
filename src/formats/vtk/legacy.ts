// Legacy VTK files, versions 1.0 to 5.1: "Simple Legacy Formats" in the VTK User's Guide.
import { InputError } from '../../base/errors.ts';
import { finish, inRuns } from '../../base/steps.ts';
import { type Content, ownBytesOf } from '../content.ts';
import type { ParsedModel, ReadContext } from '../reader.ts';
import { CUT_OFF_NOTE } from '../single-mesh.ts';
import { Tally } from '../tally.ts';
import { SPACE } from '../text/ascii.ts';
import { withoutByteOrderMark } from '../text/encoding.ts';
import {
  cellListOf,
  joinCellLists,
  type NodeLists,
  nodeListsOf,
  POLY_DATA_TYPES,
  shortName,
  type VtkArray,
  type VtkDataset,
  type VtkGeometry,
  type VtkHeading,
  vtkArrayOf,
} from './dataset.ts';
import { imageAxes, latticeCells, latticePointCount, latticePoints } from './lattice.ts';
import { LegacyScanner, VtkCutOffError } from './legacy-scanner.ts';
import { modelOfPieces } from './model.ts';
import { indicesOf, realsOf, type VtkNumbers, type VtkReals } from './numbers.ts';

const POLY_DATA_LISTS = ['vertices', 'lines', 'polygons', 'triangle_strips'];
const COORDINATES = ['x_coordinates', 'y_coordinates', 'z_coordinates'];
/** The keywords that are followed by a few numbers as text, and by how many. */
const SETTINGS = new Map(
  Object.entries({ dimensions: 3, extent: 6, origin: 3, spacing: 3, aspect_ratio: 3, direction: 9 }),
);
/** The attributes whose line has just a name and a type, and their widths. */
const WIDTHS = new Map(
  Object.entries({ vectors: 3, normals: 3, tensors: 9, tensors6: 6, global_ids: 1, pedigree_ids: 1, edge_flags: 1 }),
);

export async function readLegacyVtk(content: Content, context: ReadContext): Promise<ParsedModel> {
  const bytes = await ownBytesOf(content);
  const reader = new LegacyReader(new LegacyScanner(await withoutByteOrderMark(bytes), context));
  const dataset = await reader.read();
  return modelOfPieces('vtk', [dataset], reader.tally, context);
}

/** Closes up a list in which each cell's nodes follow their count. */
function withoutSizes(values: Uint32Array, count: number): NodeLists {
  const starts = new Uint32Array(Math.min(count, values.length) + 1);
  finish(inRuns(count, (from, to) => closeUp(values, starts, from, to)));
  return { starts, nodes: values.subarray(0, starts[count]) };
}

function closeUp(values: Uint32Array, starts: Uint32Array, from: number, to: number): void {
  let kept = starts[from] | 0;
  for (let cell = from; cell < to; cell++) {
    // The nodes move down by one place for each count so far.
    const shift = cell + 1;
    const size = values[kept + cell];
    if (!(size <= values.length - kept - shift)) throw new InputError(`cell ${cell} does not fit in the list of cells`);
    const end = (kept + size) | 0;
    // The first three are moved apart, as so short a loop takes twice as long.
    if (size >= 3) {
      values[kept] = values[kept + shift];
      values[kept + 1] = values[kept + 1 + shift];
      values[kept + 2] = values[kept + 2 + shift];
      kept += 3;
    }
    for (; kept < end; kept++) values[kept] = values[kept + shift];
    starts[cell + 1] = kept;
  }
}

class LegacyReader {
  readonly tally = new Tally();
  private readonly scanner: LegacyScanner;
  /** The numbers of the geometry, by keyword. */
  private readonly numbers = new Map<string, VtkNumbers>();
  private readonly lists = new Map<string, NodeLists>();
  private readonly pointData: VtkArray[] = [];
  private readonly cellData: VtkArray[] = [];
  /** Where attributes go, and how many values each has. Those before the first such section are of the whole dataset. */
  private section?: { readonly arrays: VtkArray[]; readonly count: number } = undefined;

  constructor(scanner: LegacyScanner) {
    this.scanner = scanner;
  }

  async read(): Promise<VtkDataset> {
    const { scanner, pointData, cellData } = this;
    this.readHeader();
    let kind = '';
    try {
      for (let keyword = scanner.keyword(); keyword; keyword = scanner.keyword()) {
        if (keyword === 'dataset') kind = this.readKind();
        else await this.readSection(keyword);
      }
    } catch (error) {
      if (!(error instanceof VtkCutOffError && this.section)) throw error;
      this.tally.add(CUT_OFF_NOTE);
    }
    return { ...this.geometryOf(kind), pointData, cellData };
  }

  /** The version, a title that may be empty, and the encoding. */
  private readHeader(): void {
    const { scanner } = this;
    while (scanner.bytes[scanner.at] <= SPACE) scanner.at++;
    scanner.nextLine();
    scanner.nextLine();
    const encoding = scanner.keyword();
    if (encoding !== 'ascii' && encoding !== 'binary') throw scanner.fault('expected ASCII or BINARY after the title');
    scanner.isBinary = encoding === 'binary';
  }

  private readKind(): string {
    const kind = this.scanner.keyword();
    if (/^(polydata|structured_points|(unstructured|structured|rectilinear)_grid)$/.test(kind)) return kind;
    throw this.scanner.fault(`a VTK dataset of the type "${shortName(kind).toUpperCase()}" cannot be read`);
  }

  private async readSection(keyword: string): Promise<void> {
    const { scanner, numbers } = this;
    const settingLength = SETTINGS.get(keyword);
    if (settingLength) numbers.set(keyword, await scanner.textNumbers(settingLength));
    else if (keyword === 'points')
      numbers.set(keyword, await scanner.array(scanner.count() * 3, scanner.numberType(), 3));
    else if (COORDINATES.includes(keyword))
      numbers.set(keyword, await scanner.array(scanner.count(), scanner.numberType()));
    else if (keyword === 'cell_types') numbers.set(keyword, await scanner.array(scanner.count(), 'int32'));
    else if (keyword === 'cells' || POLY_DATA_LISTS.includes(keyword)) this.lists.set(keyword, await this.readCells());
    else if (keyword === 'point_data') this.section = { arrays: this.pointData, count: scanner.count() };
    else if (keyword === 'cell_data') this.section = { arrays: this.cellData, count: scanner.count() };
    else if (keyword === 'field') await this.readField();
    else await this.readAttribute(keyword);
  }

  /** From version 5 on there are two arrays. Before, each cell's points follow their count. */
  private async readCells(): Promise<NodeLists> {
    const { scanner } = this;
    const [count, length] = [scanner.count(), scanner.count()];
    if (scanner.takes('offsets')) {
      const starts = await scanner.array(count, scanner.numberType());
      if (!scanner.takes('connectivity')) throw scanner.fault('expected CONNECTIVITY after OFFSETS');
      return nodeListsOf(starts.subarray(1), await scanner.array(length, scanner.numberType()));
    }
    return withoutSizes(indicesOf(await scanner.array(length, 'int32'), 'points of the cells'), count);
  }

  private async readField(): Promise<void> {
    const { scanner } = this;
    scanner.arrayName();
    for (let left = scanner.count(); left > 0; left--) {
      const name = scanner.arrayName();
      if (name === 'NULL_ARRAY') continue;
      const [width, count] = [scanner.count(), scanner.count()];
      await this.readArray({ name, width }, scanner.keyword(), count);
    }
  }

  private async readAttribute(keyword: string): Promise<void> {
    const { scanner, section } = this;
    const isKnown = WIDTHS.has(keyword) || /^((color_)?scalars|texture_coordinates|lookup_table)$/.test(keyword);
    if (!section || !isKnown) throw scanner.fault(`expected a keyword, but found "${shortName(keyword)}"`);
    const name = scanner.arrayName();
    const colorType = scanner.isBinary ? 'unsigned_char' : 'float';
    if (keyword === 'lookup_table') {
      await scanner.array(scanner.count() * 4, scanner.numberType(colorType));
    } else if (keyword === 'color_scalars') {
      const colorRange = scanner.isBinary ? 255 : 1;
      await this.readArray({ name, width: scanner.count(), colorRange }, colorType, section.count);
    } else if (keyword === 'texture_coordinates') {
      await this.readArray({ name, width: scanner.count(), role: 'tcoords' }, scanner.keyword(), section.count);
    } else {
      const type = scanner.keyword();
      const width = WIDTHS.get(keyword) ?? (scanner.hasMore() ? scanner.count() : 1);
      if (keyword === 'scalars' && scanner.takes('lookup_table')) scanner.arrayName();
      await this.readArray({ name, width, role: keyword }, type, section.count);
    }
  }

  private async readArray(heading: VtkHeading, typeName: string, count: number): Promise<void> {
    const { scanner, section } = this;
    const { width } = heading;
    if (/^((utf8_)?string|variant)$/.test(typeName)) {
      scanner.skipStrings(count * width, width, typeName === 'variant' || undefined);
      if (section) this.tally.add('left out {array} of text');
      return;
    }
    const type = scanner.numberType(typeName);
    const values = await scanner.array(count * width, type, width);
    if (values.length === 0 || !section) return;
    if (count === section.count) section.arrays.push(vtkArrayOf(heading, values, type));
    else this.tally.add('left out {array} of the wrong length');
  }

  private points(): VtkReals {
    return realsOf(this.needed('points'));
  }

  private needed(keyword: string): VtkNumbers {
    const values = this.numbers.get(keyword);
    if (!values) throw new InputError(`the file has no ${keyword.toUpperCase()}`);
    return values;
  }

  private geometryOf(kind: string): VtkGeometry {
    const { numbers, lists } = this;
    if (kind === 'polydata') {
      const present = POLY_DATA_LISTS.flatMap((keyword, i) => {
        const list = lists.get(keyword);
        return list ? cellListOf(list, POLY_DATA_TYPES[i]) : [];
      });
      return { points: this.points(), cells: joinCellLists(present) };
    }
    if (kind === 'unstructured_grid') {
      const list = lists.get('cells');
      const cells = list && list.starts.length > 1 ? cellListOf(list, this.needed('cell_types')) : joinCellLists([]);
      return { points: this.points(), cells };
    }
    if (!kind) throw new InputError('no geometry: the file has no DATASET');

    const extent = numbers.get('extent');
    const firsts = extent && [0, 2, 4].map((at) => extent[at]);
    const sizes = extent ? [0, 2, 4].map((at) => extent[at + 1] - extent[at] + 1) : [...this.needed('dimensions')];
    const [origin, direction] = [numbers.get('origin'), numbers.get('direction')];
    const spacing = numbers.get('spacing') ?? numbers.get('aspect_ratio');
    const points =
      kind === 'structured_grid'
        ? this.points()
        : kind === 'rectilinear_grid'
          ? latticePoints(COORDINATES.map((keyword) => this.needed(keyword)))
          : latticePoints(imageAxes(sizes, firsts), { origin, spacing, direction });
    const isEachAxisRight = COORDINATES.every(
      (keyword, axis) => (numbers.get(keyword)?.length ?? sizes[axis]) === sizes[axis],
    );
    if (!isEachAxisRight || points.length !== latticePointCount(sizes) * 3)
      throw new InputError('the points do not match the dimensions of the grid');
    return { points, cells: latticeCells(sizes), boxSizes: kind === 'structured_grid' ? undefined : sizes };
  }
}
