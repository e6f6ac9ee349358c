// What three.js gets in place of a browser's globals. scripts/three-plugin.js imports these names into its files.

import { parseDocument, type XmlElement } from './dom.ts';

const ignore = (): void => {};

export const console = { debug: ignore, error: ignore, info: ignore, log: ignore, warn: ignore };

export const window = { innerWidth: 1, innerHeight: 1 };

export class DOMParser {
  parseFromString(text: string): XmlElement {
    return parseDocument(text);
  }
}

export class Blob {
  readonly bytes: Uint8Array;

  constructor([content]: [ArrayBuffer | Uint8Array]) {
    this.bytes = new Uint8Array(content);
  }
}

/** The pictures that are embedded in the file being read, by their address. */
export const blobs = new Map<string, Uint8Array>();

export const URL = {
  createObjectURL({ bytes }: Blob): string {
    const address = `image ${blobs.size + 1}`;
    blobs.set(address, bytes);
    return address;
  },
  revokeObjectURL: ignore,
};
