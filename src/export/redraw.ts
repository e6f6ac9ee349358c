// Which models `render --watch -o DIR/` has to draw again.
import { isDeepStrictEqual } from 'node:util';
import type { Source } from '../files/source.ts';
import { UsedFiles } from '../files/watch.ts';
import type { Choices } from '../settings/options.ts';
import type { Dependencies, Gallery } from './gallery.ts';

interface DrawnModel {
  readonly files: UsedFiles;
  /** Undefined until the drawing is over. */
  dependencies?: Dependencies;
  /** Undefined if the model failed. It then waits for a change too. */
  picture?: string;
}

/** Remembers, from one drawing of a watch to the next, what each picture was made from. */
export class DrawnModels {
  private models = new Map<string, DrawnModel>();
  private choices?: Choices;

  /** The models that are new or have changed, or whose pictures are gone or need another name, with their places. */
  async due(
    sources: readonly Source[],
    choices: Choices,
    gallery: Gallery,
  ): Promise<{ source: Source; place: number }[]> {
    // A new frame may change the camera of a whole sequence.
    const before = isDeepStrictEqual(choices, this.choices) ? this.models : undefined;
    [this.models, this.choices] = [new Map(), choices];
    const unchanged = sources.map(({ path, watch }) => {
      const model = before?.get(path);
      // The watch hears first, so that no change can fall between the two looks.
      for (const file of model?.files.paths ?? []) watch?.onFile(file);
      return model?.dependencies && !model.files.hasChanged ? model : undefined;
    });
    for (const dependencies of new Set(unchanged.flatMap((model) => model?.dependencies ?? [])))
      gallery.reserve(dependencies);

    const due = [];
    for (const [place, source] of sources.entries()) {
      const model = unchanged[place];
      if (model && (!model.picture || (await gallery.keeps(place, model.picture)))) this.models.set(source.path, model);
      else due.push({ source: this.followed(source), place });
    }
    return due;
  }

  record({ path }: Source, dependencies: Dependencies, picture: string | undefined): void {
    Object.assign(this.models.get(path) ?? {}, { dependencies, picture });
  }

  /** The same source, whose files are noted as it is read. */
  private followed(source: Source): Source {
    const { path, watch } = source;
    const files = new UsedFiles();
    this.models.set(path, { files });
    const onFile = (file: string): void => {
      watch?.onFile(file);
      files.add(file);
    };
    return { ...source, watch: { onFile, isRedraw: watch?.isRedraw ?? false } };
  }
}
