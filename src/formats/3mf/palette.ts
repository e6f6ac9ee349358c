import { Growable } from '../../geometry/growable.ts';
import { LINEAR_OF_BYTE, type Rgb, WHITE } from '../../image/color.ts';
import type { Wrap } from '../../image/texture.ts';
import { mix } from '../../math/scalar.ts';
import { vectorAt } from '../../math/vector.ts';
import { createMaterial, DEFAULT_MATERIAL, type Material } from '../../scene/material.ts';
import { TextureCollector } from '../textures.ts';
import type { Zip } from '../zip.ts';
import type { Omission } from './omissions.ts';
import { parseNumber, RECORD_LENGTH, RecordReader } from './records.ts';
import type { Attributes } from './xml.ts';

const WRAPS: Record<string, Wrap> = { mirror: 'mirror', clamp: 'clamp', none: 'clamp' };
/** 3MF's v runs up the picture. */
const FLIP_V = [1, 0, 0, 0, -1, 1];
/** Each costs a copy of its picture, or work for every entry, and a file could list millions. */
const MOST_DECALS = 64;
const MOST_LAYERS = 16;

/** A resource that triangles pick from: a run of the palette's colors or, with a material, of its uvs. */
export interface PropertyGroup {
  readonly first: number;
  count: number;
  material?: Material;
  /** The `texture2d` that the material shows. */
  readonly picture?: Attributes;
  readonly names?: string[];
  /** What is lost on whatever uses the group. */
  readonly omissions?: Set<Omission>;
  /** Whether it holds base materials. The alpha of other colors counts only in layers. */
  readonly isBase?: boolean;
}

/** The groups that a composite or layered group mixes, and how. */
type Recipe = { layers: (PropertyGroup | undefined)[]; indices?: number[]; blends?: string[]; backdrop?: Rgb };

/** The colors and texture coordinates of a whole file, which all of its meshes share. */
export class Palette {
  readonly colors = new Growable(Float32Array);
  readonly alphas = new Growable(Float32Array);
  readonly uvs = new Growable(Float32Array);
  readonly textures = new TextureCollector();
  decalCount = 0;

  addColor(color: Rgb, alpha = 1): void {
    for (const channel of color) this.colors.push(channel);
    this.alphas.push(alpha);
  }

  /** From `#RRGGBB` or `#RRGGBBAA`. */
  addHex(text = ''): void {
    const bytes = Buffer.from(text.trim().replace('#', ''), 'hex');
    const linear = vectorAt([...bytes].map((byte) => LINEAR_OF_BYTE[byte]));
    this.addColor(bytes.length < 3 ? DEFAULT_MATERIAL.bodyColor : linear, (bytes[3] ?? 255) / 255);
  }

  isTranslucent = (group: PropertyGroup | undefined, place: number): boolean =>
    group?.isBase === true && this.alphas.values[place] < 1;

  colorAt = (index: number): Rgb => vectorAt(this.colors.values.subarray(3 * index, 3 * index + 3));
}

const words = (text = ''): string[] => text.trim().split(/\s+/);

/** Reads the property resources of one model part: the core's base materials, and the materials extension. */
export class GroupReader {
  readonly groups = new Map<number, PropertyGroup>();
  readonly coordinates = new RecordReader(['u', 'v'], (records, end) => {
    for (let at = 0; at < end; at += RECORD_LENGTH) this.addUv(records[at], records[at + 1]);
  });
  private readonly pictures = new Map<string | undefined, Attributes>();
  private readonly palette: Palette;
  private readonly zip: Zip;
  private group: PropertyGroup = { first: 0, count: 0 };
  private recipe: Recipe = { layers: [] };

  constructor(palette: Palette, zip: Zip) {
    this.palette = palette;
    this.zip = zip;
  }

  open(name: string, attributes: Attributes): void {
    const groupsAt = (ids?: string): (PropertyGroup | undefined)[] =>
      words(ids).map((id) => this.groups.get(Number(id)));
    if (name === 'texture2d') this.pictures.set(attributes.id, attributes);
    else if (name === 'basematerials' || name === 'colorgroup')
      this.begin(attributes, undefined, name !== 'colorgroup');
    else if (name === 'texture2dgroup') this.begin(attributes, this.pictures.get(attributes.texid) ?? {});
    else if (name === 'tex2coord') this.coordinates.addParsed(attributes);
    else if (name === 'composite') this.addComposite(words(attributes.values).map(parseNumber));
    else if (name === 'multi') this.addLayered(words(attributes.pindices).map(Number));
    else if (name === 'compositematerials') {
      this.recipe = { layers: groupsAt(attributes.matid), indices: words(attributes.matindices).map(Number) };
      this.begin(attributes);
      this.inherit();
    } else if (name === 'multiproperties') {
      this.recipe = { layers: groupsAt(attributes.pids), blends: words(attributes.blendmethods) };
      this.begin(attributes, this.recipe.layers.find((layer) => layer?.picture)?.picture);
      this.inherit();
    } else if ((name === 'base' || name === 'color') && !this.group.material) {
      this.palette.addHex(attributes.displaycolor ?? attributes.color);
      this.group.names?.push(attributes.name ?? '');
      this.group.count++;
      this.noteFinish(attributes);
    }
  }

  /** The specification has display properties on a group, and its own samples on an entry. */
  private noteFinish(attributes: Attributes): void {
    if (attributes.displaypropertiesid ?? attributes['m:displaypropertiesid']) this.group.omissions?.add('finish');
  }

  private begin(attributes: Attributes, picture?: Attributes, isBase = false): void {
    const first = picture ? this.palette.uvs.length / 2 : this.palette.alphas.length;
    const material = picture && this.texturedMaterial(picture);
    this.group = { first, count: 0, picture, material, names: [], omissions: new Set(), isBase };
    this.groups.set(Number(attributes.id), this.group);
    this.noteFinish(attributes);
  }

  private inherit(): void {
    for (const layer of this.recipe.layers)
      for (const omission of layer?.omissions ?? (['unknownColor'] as const)) this.group.omissions?.add(omission);
  }

  private addUv(u: number, v: number): void {
    if (!this.group.material) return;
    this.palette.uvs.push(u || 0);
    this.palette.uvs.push(v || 0);
    this.group.count++;
  }

  private addMixed(color: readonly number[]): void {
    if (this.group.material) return;
    this.palette.addColor(vectorAt(color));
    this.group.count++;
  }

  private texturedMaterial(picture: Attributes, backdrop?: Rgb): Material {
    const { path = 'one without a path', tilestyleu = '', tilestylev = '', filter } = picture;
    const standIn = backdrop ?? DEFAULT_MATERIAL.bodyColor;
    const texture = this.palette.textures.add(path, () => this.zip.read(path), backdrop ?? 'color', standIn);
    const [wrapU, wrapV] = [WRAPS[tilestyleu] ?? 'repeat', WRAPS[tilestylev] ?? 'repeat'];
    const isPixelated = filter === 'nearest' || (filter === 'linear' ? false : undefined);
    return createMaterial({ bodyColor: WHITE, bodyMap: { texture, wrapU, wrapV, uvTransform: FLIP_V, isPixelated } });
  }

  private addComposite(shares: number[]): void {
    const { layers, indices = [] } = this.recipe;
    const total = shares.reduce((sum, share) => sum + share, 0);
    const color = [0, 0, 0];
    for (const [i, share] of shares.entries()) {
      const base = this.palette.colorAt(placeIn(layers[0], indices[i]) ?? NaN);
      for (let k = 0; k < 3; k++) color[k] += (base[k] * share) / total;
    }
    this.addMixed(color.every((channel) => channel >= 0) ? color : DEFAULT_MATERIAL.bodyColor);
  }

  /** A material has only one texture. So the lowest textured layer covers the colors under it, and higher ones are lost. */
  private addLayered(indices: number[]): void {
    const { layers, blends = [] } = this.recipe;
    const { uvs, alphas } = this.palette;
    let color: readonly number[] = DEFAULT_MATERIAL.bodyColor;
    if (layers.length > MOST_LAYERS) this.group.omissions?.add('layers');
    for (const [i, layer] of layers.slice(0, MOST_LAYERS).entries()) {
      const place = placeIn(layer, indices[i] ?? 0);
      if (layer?.picture) {
        const isDecal = i > 0 && this.group.count === 0 && this.palette.decalCount++ < MOST_DECALS;
        if (isDecal) {
          this.group.material = this.texturedMaterial(layer.picture, vectorAt(color));
          this.recipe.backdrop = vectorAt(color);
        }
        const [u, v] = [0, 1].map((k) => uvs.values[2 * (place ?? NaN) + k]);
        const { tilestyleu, tilestylev } = layer.picture;
        const isPastEdge = (tilestyleu === 'none' && (u < 0 || u > 1)) || (tilestylev === 'none' && (v < 0 || v > 1));
        const isOnBackdrop = color.every((channel, k) => channel === this.recipe.backdrop?.[k]);
        const isExact = i === 0 || (isOnBackdrop && blends[i - 1] !== 'multiply' && !isPastEdge);
        if (!isExact || i < layers.length - 1) this.group.omissions?.add('layers');
        this.addUv(u, v);
        return;
      }
      if (place === undefined) continue;
      if (this.palette.isTranslucent(layer, place)) this.group.omissions?.add('alpha');
      const [above, alpha] = [this.palette.colorAt(place), i === 0 ? 1 : alphas.values[place]];
      color = color.map((below, k) => (blends[i - 1] === 'multiply' ? below * above[k] : mix(below, above[k], alpha)));
    }
    this.addMixed(color);
  }
}

/** Where in the palette an entry of a group is, if it exists. */
export const placeIn = (group: PropertyGroup | undefined, index: number): number | undefined =>
  group && index >= 0 && index < group.count ? group.first + Math.floor(index) : undefined;
