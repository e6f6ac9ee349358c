import { wholeReader } from '../content.ts';
import type { ModelFormat } from '../formats.ts';

const XML_DATASETS = {
  vtu: 'UnstructuredGrid',
  vtp: 'PolyData',
  vts: 'StructuredGrid',
  vtr: 'RectilinearGrid',
  vti: 'ImageData',
};

const xmlFormat = (name: string, dataset: string, reader: 'readVtkXml' | 'readParallelVtk'): ModelFormat => ({
  name,
  extensions: [`.${name}`],
  matches: ({ head }) =>
    /^\s*</.test(head) && /<VTKFile\s(?:[^<>]*\s)?type\s*=\s*["'](\w+)/.exec(head)?.[1] === dataset,
  load: async () => {
    const read = (await import('./xml.ts'))[reader];
    return wholeReader((bytes, context) => read(bytes, context, name));
  },
});

export const VTK_FORMATS: readonly ModelFormat[] = [
  {
    name: 'vtk',
    extensions: ['.vtk'],
    matches: ({ head }) => /^\s*#\W*vtk\W+DataFile/i.test(head),
    load: async () => (await import('./legacy.ts')).readLegacyVtk,
  },
  ...Object.entries(XML_DATASETS).flatMap(([name, dataset]) => [
    xmlFormat(name, dataset, 'readVtkXml'),
    xmlFormat(`p${name}`, `P${dataset}`, 'readParallelVtk'),
  ]),
];
