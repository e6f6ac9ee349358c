// The part of gifenc that is used here. The package declares no types.
declare module 'gifenc' {
  interface FrameOptions {
    palette?: readonly (readonly number[])[];
    /** Milliseconds. */
    delay: number;
    transparent: boolean;
    transparentIndex: number;
    dispose: number;
  }

  interface Encoder {
    readonly stream: { reset(): void };
    writeFrame(entries: Uint8Array, width: number, height: number, options: FrameOptions): void;
    /** A copy of what was written since the stream was reset. */
    bytes(): Uint8Array;
  }

  export function GIFEncoder(): Encoder;
}
