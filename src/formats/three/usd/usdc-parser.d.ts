// three.js declares no types for this. Only what `crate.ts` uses is here.
declare module 'three/examples/jsm/loaders/usd/USDCParser.js' {
  export interface ValueRep {
    readonly typeEnum: number;
    readonly lo: number;
  }

  export class USDCParser {
    version: { minor: number };
    sections: Record<string, { start: number; size: number }>;
    tokens: string[];
    strings: number[];
    paths: string[];
    reader: {
      readonly buffer: ArrayBuffer;
      offset: number;
      readUint8(): number;
      readUint32(): number;
      readUint64(): number;
      readInt64(): number;
      readFloat64(): number;
    };
    parseData(buffer: ArrayBuffer): { specsByPath: Record<string, { fields: Record<string, unknown> } | undefined> };
    _readTokens(): void;
    _readStrings(): void;
    _readPaths(): void;
    _buildPathsFromCompressed(indices: Int32Array, tokens: Int32Array, jumps: Int32Array): void;
    _readValue(rep: ValueRep): unknown;
    _readInlinedValue(rep: ValueRep): unknown;
    _readScalarValue(type: number): unknown;
    _readArrayValue(rep: ValueRep & { isCompressed?: boolean }): unknown;
    _readHalf(): number;
    _halfToFloat(bits: number): number;
  }
}
