// The rules for the files that one model names. docs/safety.md gives them to users.
import { dirname } from 'node:path';
import { InputError } from '../base/errors.ts';
import { type ParsedModel, RefusalError, type SideFileKind } from '../formats/reader.ts';
import { type Boundary, isVisibleIn, refusal } from './boundary.ts';
import { absolute } from './disk.ts';
import { Lookup, type Match } from './lookup.ts';
import { effectiveName, extensionOf, fileMatches, isSurelyModel, unreadFormatOf } from './model-names.ts';
import { Packages } from './packages.ts';

type Kind = SideFileKind | 'model';

/** glTF 2.0, section 2.6. */
const BUFFER_EXTENSIONS = ['.bin', '.glbin', '.glbuf'];
const LAYER_EXTENSIONS = ['.usd', '.usda', '.usdc', '.usdz'];
const PIECE_EXTENSIONS = ['.vtu', '.vtp', '.vts', '.vtr', '.vti'];
/** A first line that names the columns x, y and z. */
const POINT_HEADER = /^.*\bx\b.{1,20}\by\b.{1,20}\bz\b/i;
const NETWORK_ADDRESS = /^(https?|ftps?):\/\//i;

const nameOf = ({ path, real }: Match): string => effectiveName(path, real);

export class SideFiles {
  private readonly boundary: Boundary;
  private readonly folders: readonly string[];
  private readonly lookup = new Lookup();
  private readonly packages: Packages;

  /** `folders` are the model's own. */
  constructor(boundary: Boundary, folders: readonly string[]) {
    this.boundary = boundary;
    this.folders = folders;
    this.packages = new Packages(folders, boundary.allowed);
  }

  /** The real paths of the files that a name may stand for, whether or not they may be read. */
  meanings(name: string): string[] {
    const paths = [this.atRoot(name)?.real];
    for (const { real } of this.matches(name)) {
      paths.push(real);
      if (!this.boundary.refusalOf(real)) break;
    }
    return paths.filter((path) => path !== undefined);
  }

  /** Undefined if there is no such file. Throws a RefusalError if there is, and it may not be read. */
  find(name: string, kind: Kind): Match | undefined {
    let first: RefusalError | undefined;
    for (const match of this.matches(name)) {
      const refused = this.boundary.refusalOf(match.real) ?? this.refusalAs(kind, match);
      if (!refused) return match;
      first ??= refused;
      // A texture may have been copied, so look further. Geometry found elsewhere could belong to another model.
      if (kind === 'buffer' || kind === 'layer' || kind === 'piece' || kind === 'model') break;
    }
    if (first) throw first;
    if (NETWORK_ADDRESS.test(name)) {
      // A downloaded copy may have kept the escapes of its address, such as %20.
      const escaped = URL.canParse(name) ? new URL(name).href : name;
      if (escaped !== name) return this.find(escaped, kind);
      throw new RefusalError('refused, as the network is never used (download the file, and put it beside the model)');
    }
    const there = this.atRoot(name);
    if (there) throw refusal('an absolute path is tried only by its last parts', dirname(there.real));
    if (this.folders.length + this.boundary.allowed.length > 0) return undefined;
    const rule = 'a model from memory has side files only where allow, or --allow, names a folder';
    throw new RefusalError(`refused, as ${rule}`);
  }

  /**
   * Checks a model that a scene includes. A file without a model's extension may be a private one, so a reader's error,
   * which could quote it, is not passed on. Any rows of numbers read as a table, so one without a header must be nearby.
   */
  async provenModel(match: Match, reading: Promise<ParsedModel>): Promise<ParsedModel> {
    const name = nameOf(match);
    if (isSurelyModel(name) || unreadFormatOf(name) || this.boundary.allowed.includes(match.real)) return reading;
    const model = await reading.catch((error) => {
      if (!(error instanceof InputError) && (error as NodeJS.ErrnoException).code) throw error;
      throw refusal('a scene includes only models, and this does not read as one', match.real);
    });
    if (model.format !== 'xyz' || this.isInModelFolder(match) || fileMatches(match.real, POINT_HEADER)) return model;
    const rule = "a table with no x, y and z in its header must be in the scene's folder or below";
    throw refusal(rule, dirname(match.real));
  }

  /** An image is checked by its decoder, and a model by `provenModel`. */
  private refusalAs(kind: Kind, match: Match): RefusalError | undefined {
    const { real } = match;
    const extension = extensionOf(nameOf(match));
    if (this.boundary.allowed.includes(real)) return undefined;
    if (kind === 'material library' && extension !== '.mtl' && !fileMatches(real, /\bnewmtl\s/i)) {
      return refusal('a material library must end in .mtl or define a material', real);
    }
    if (kind === 'layer' && !LAYER_EXTENSIONS.includes(extension)) {
      return refusal('a layer must end in .usd, .usda, .usdc or .usdz', real);
    }
    if (kind === 'piece' && !PIECE_EXTENSIONS.includes(extension)) {
      return refusal('a piece must end in .vtu, .vtp, .vts, .vtr or .vti', real);
    }
    if (kind !== 'buffer') return undefined;
    if (!BUFFER_EXTENSIONS.includes(extension)) return refusal('a buffer must end in .bin, .glbin or .glbuf', real);
    return this.isInModelFolder(match)
      ? undefined
      : refusal("a buffer must be in its model's folder or below", dirname(real));
  }

  private isInModelFolder({ real }: Match): boolean {
    return isVisibleIn([...this.folders, ...this.boundary.allowed], real);
  }

  private *matches(name: string): Generator<Match> {
    for (const { folder, route } of this.packages.routes(name)) {
      const match = this.lookup.follow(folder, route);
      if (match) yield match;
    }
    yield* this.lookup.matches(name, this.folders, this.boundary.allowed);
  }

  private atRoot(name: string): Match | undefined {
    return this.lookup.atRoot(name, this.folders[0] ?? absolute('.'));
  }
}
