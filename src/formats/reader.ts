import { InputError } from '../base/errors.ts';
import { printable as withoutControls } from '../base/printable.ts';
import type { Steps } from '../base/steps.ts';
import type { Scene } from '../scene/scene.ts';
import type { ContentReader } from './content.ts';
import type { TextureBacklog } from './textures.ts';

/** A side file that is there, but that the rules keep us from reading. The message gives its name and the rule. */
export class RefusalError extends InputError {
  /** The message without the name. */
  readonly reason: string;

  constructor(reason: string, file?: string) {
    super(file === undefined ? reason : `${file}: ${reason}`);
    this.reason = reason;
  }
}

/** What a side file is read as, which decides the rules for it. */
export type SideFileKind = 'image' | 'material library' | 'buffer' | 'layer' | 'piece';

/** What a file turned out to hold. */
export interface ParsedModel {
  /** Such as `obj`. */
  readonly format: string;
  readonly scene: Scene;
  /** What a length of 1 is, such as `millimeter`, if the file says. */
  readonly units?: string;
  /** What was repaired or left out: one line for each kind, with a count. */
  readonly notes: string[];
  /**
   * Decodes the scene's textures in place, and notes those that fail. The scene can be drawn before that.
   * With a backlog, some are only checked, and left to it.
   */
  loadTextures(backlog?: TextureBacklog): Promise<void>;
}

/** A reader's only way to the outside. */
export interface ReadContext {
  /** A file that the model names, or undefined if it is missing. Throws a RefusalError if it may not be read. */
  readSideFile(name: string, kind: SideFileKind, read?: ContentReader): Promise<Uint8Array | undefined>;
  /** Tells of a file that the model names, whether or not it is read, so that no output replaces it. */
  mention?(name: string): void;
  /** Another model, found as a side file is. Throws an InputError if it is missing, unreadable or includes itself. */
  readModel(name: string): Promise<ParsedModel>;
  /** What reads each bundled model, by its name. */
  readonly demos?: ReadonlyMap<string, () => Promise<ParsedModel>>;
  /** A model in a format that we do not read ourselves, as GLB. The extension has its dot. */
  convert?(bytes: Uint8Array, extension: string): Promise<Uint8Array>;
  /** Awaited every few milliseconds of work with the share done, 0 to 1, so that a viewer stays responsive. */
  progress(fraction: number): Promise<void>;
}

/** One that takes `Content` goes through it in pieces. */
export type Reader<Input = Uint8Array> = (input: Input, context: ReadContext) => Promise<ParsedModel>;

/** Takes the steps, with pauses. Meanwhile the share done stays at `fraction`. */
export async function runWithPauses<Result>(steps: Steps<Result>, context: ReadContext, fraction = 1): Promise<Result> {
  for (;;) {
    const step = steps.next();
    if (step.done) return step.value;
    await context.progress(fraction);
  }
}

/** Text from a file, on one line and without the characters that would steer a terminal. */
export const printableLine = (text: string): string => withoutControls(text.replace(/[\t\n\r]+/g, ' '));
