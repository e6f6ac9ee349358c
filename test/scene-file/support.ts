import { InputError } from '../../src/base/errors.ts';
import { readModel } from '../../src/formats/read-model.ts';
import { forEachInstance } from '../../src/scene/instances.ts';
import { DEFAULT_POSE } from '../../src/scene/keyframes.ts';

/** Reads a scene file from its text or bytes. `files` holds the text of the models and side files that it names. */
export function read(content, files = {}, extension = '.yaml') {
  return readModel(Buffer.from(content), extension, {
    progress: async () => {},
    readSideFile: async (name) => files[name] && Buffer.from(files[name]),
    async readModel(name) {
      if (!files[name]) throw new InputError(`${name}: not found`);
      return read(files[name], files, name.slice(name.lastIndexOf('.')));
    },
  });
}

export const sceneOf = async (text, files = {}) => (await read(`version: 1\n${text}`, files)).scene;

export function instancesOf(scene, moment = DEFAULT_POSE) {
  const instances = [];
  forEachInstance(scene, moment, (mesh, matrix, { materials }) => {
    instances.push({ mesh, matrix: matrix.slice(), materials: mesh.parts.map((part) => materials[part.material]) });
  });
  return instances;
}
