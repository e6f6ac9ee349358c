import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { InputError } from '../../base/errors.ts';
import type { ParsedModel, ReadContext, Reader } from '../reader.ts';
import { draftScene } from './draft.ts';
import { type Field, FieldError } from './field.ts';
import { YamlDocument } from './yaml.ts';

/** Finds the paths of models in a file that may not parse. */
const MODEL_PATH = /\bmodel["']?[ \t]*:[ \t]*(?:"([^"\n]+)|'([^'\n]+)|([^\n,}#]+))/g;

export const readSceneFile: Reader = async (bytes, context) => {
  const text = legacyHookDecode(bytes);
  try {
    return await readScene(new YamlDocument(text), context);
  } catch (error) {
    // The files of the models after the mistake must be known too, so that no output replaces them.
    for (const [, ...path] of context.mention ? text.matchAll(MODEL_PATH) : []) {
      await context.readModel(path.join('').trim()).catch(() => {});
    }
    throw error;
  }
};

async function readScene(document: YamlDocument, context: ReadContext): Promise<ParsedModel> {
  const has = (key: string): boolean => Object.hasOwn(document.data ?? {}, key);
  // Other programs' files have a version too, but as text.
  if (!has('scene') && typeof (document.data as { version?: unknown } | undefined)?.version !== 'number') {
    throw new InputError('not a scene file: it has neither "version: 1" nor "scene"');
  }
  try {
    const draft = draftScene(document.data);
    if (!has('version')) throw new InputError('the version is missing: start the file with "version: 1"');
    const models = new Map<string, ParsedModel>();
    const scenes = [];
    for (const { source, isDemo } of draft.modelSources) {
      const name = isDemo ? `demo: ${source.name('the name of a bundled model')}` : source.name('the path of a model');
      const model = models.get(name) ?? (await (isDemo ? readDemoAt : readModelAt)(source, context));
      models.set(name, model);
      scenes.push(model.scene);
    }
    return { format: 'scene', scene: draft.finish(scenes), ...gathered(models, draft.notes) };
  } catch (error) {
    if (!(error instanceof FieldError) || error.path.length === 0) throw error;
    throw new InputError(`line ${document.lineOf(error.path)}: ${error.message}`);
  }
}

const readDemoAt = (source: Field, { demos = new Map() }: ReadContext): Promise<ParsedModel> =>
  source.lookUp('bundled model', demos)();

async function readModelAt(source: Field, context: ReadContext): Promise<ParsedModel> {
  const path = source.name();
  try {
    return await context.readModel(path);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    const stem = path.replace(/\.\w+$/, '');
    const isDemo = context.demos?.has(stem) && error.message.includes('not found');
    return source.fail(error.message + (isDemo ? `; for the bundled model, write demo: ${stem}` : ''));
  }
}

/** The notes and textures of the models become the scene's. */
function gathered(
  models: Map<string, ParsedModel>,
  ownNotes: readonly string[],
): Pick<ParsedModel, 'notes' | 'loadTextures'> {
  const allNotes = () => [
    ...ownNotes,
    ...[...models].flatMap(([path, model]) => model.notes.map((note) => `${path}: ${note}`)),
  ];
  const notes = allNotes();
  return {
    notes,
    async loadTextures(backlog) {
      const before = new Set(allNotes());
      for (const model of models.values()) await model.loadTextures(backlog);
      notes.push(...allNotes().filter((note) => !before.has(note)));
    },
  };
}
