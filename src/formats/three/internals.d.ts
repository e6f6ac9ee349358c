// The parts of three.js's loaders that its published types leave out. scripts/three-plugin.js exports the private ones.

declare module 'three-internals/FBXLoader.js' {
  export interface BinaryReader {
    readonly dv: DataView;
    offset: number;
    getUint32(): number;
  }
  export class BinaryParser {
    parse(buffer: ArrayBufferLike): unknown;
    parseProperty(reader: BinaryReader): unknown;
    endOfContent(reader: BinaryReader): boolean;
  }
  export class TextParser {
    parse(text: string): unknown;
  }
}

declare module 'three-internals/TDSLoader.js' {
  import type { MeshPhongMaterial } from 'three';

  export class Chunk {
    constructor(data: DataView, position: number, log: () => void);
    readonly id: number;
    readonly size: number;
    readonly end: number;
    position: number;
    readChunk(): Chunk | null;
    readFloat(): number;
    readWord(): number;
    readDWord(): number;
    readString(): string;
  }
  export class TDSLoader {
    readonly materials: Record<string, MeshPhongMaterial | undefined>;
    readMaterialEntry(chunk: Chunk, path: string): void;
    readColor(chunk: Chunk): MeshPhongMaterial['color'];
  }
}

declare module 'three-internals/collada/ColladaParser.js' {
  import type { Matrix4 } from 'three';

  type XmlElement = import('./dom.ts').XmlElement;
  type ById<Value> = Record<string, Value | undefined>;

  export interface Source {
    array: ArrayLike<number> | string[];
    stride: number;
  }
  export interface Instance {
    id: string;
    /** The id of the material for each symbol. */
    materials: ById<string>;
    skeletons: string[];
  }
  export interface NodeData {
    id: string;
    sid: string | null;
    name: string;
    matrix: Matrix4;
    nodes: string[];
    instanceNodes: string[];
    instanceGeometries: Instance[];
    instanceControllers: Instance[];
  }
  export interface AnimationData {
    sources: ById<Source>;
    samplers: ById<{ inputs: ById<string> }>;
    channels: Record<string, { id: string; sid: string; member?: string; indices?: number[]; sampler: string }>;
  }
  export interface EffectValue {
    color?: number[];
    float?: number;
    texture?: { id: string; extra: { technique: ById<number> } };
    opaque?: string;
    data?: EffectValue;
  }
  export interface Library {
    nodes: ById<NodeData>;
    visualScenes: ById<{ children: NodeData[] }>;
    controllers: ById<{ id: string; skin?: object }>;
    animations: Record<string, AnimationData>;
    images: ById<{ init_from: string }>;
    materials: ById<{ name: string | null; url: string }>;
    effects: ById<{
      profile?: {
        technique?: { type?: string; parameters?: ById<EffectValue> };
        samplers: ById<{ source?: string }>;
        surfaces: ById<{ init_from?: string }>;
      };
    }>;
  }
  export class ColladaParser {
    library: Library;
    parse(text: string): { library: Library; collada: XmlElement };
    generateId(): string;
    prepareNodes(xml: XmlElement): void;
    parseAsset(xml: XmlElement | undefined): unknown;
    parseLibrary(xml: XmlElement, library: string, name: string, parse: (xml: XmlElement) => void): void;
    parseSource(xml: XmlElement): Source;
    parseAnimationChannel(xml: XmlElement): unknown;
    parseImage(xml: XmlElement): void;
    parseEffectSampler(xml: XmlElement): { source?: string };
  }
}

declare module 'three-internals/collada/ColladaComposer.js' {
  import type { Matrix4, MeshPhongMaterial, TextureLoader } from 'three';
  import type { Library } from 'three-internals/collada/ColladaParser.js';

  export interface SkinData {
    joints: { name: string; boneInverse: Matrix4 }[];
    indices: { array: number[] };
    weights: { array: number[] };
    bindMatrix: Matrix4;
  }
  export class ColladaComposer {
    constructor(library: Library, collada: unknown, textureLoader: TextureLoader, tgaLoader: TextureLoader);
    buildMaterial(data: object): MeshPhongMaterial;
    buildSkin(data: object): SkinData;
  }
}
