import { expect, test } from 'vitest';
import { FORMATS } from '../../src/formats/formats.ts';
import { UNREAD_FORMATS } from '../../src/formats/unread-formats.ts';
import { read } from '../support/models.ts';

const ROWS = '0.5 0 0\n1 0.5 0\n0 1 0.5\n'.repeat(40);
const zipOf = (name: string) => `PK\x03\x04${'\0'.repeat(26)}${name}\0\0 a.model`;

test.each([
  ['PTX', `2\n60\n0 0 0\n1 0 0\n0 1 0\n0 0 1\n1 0 0 0\n0 1 0 0\n0 0 1 0\n0 0 0 1\n${ROWS}`],
  ['COLMAP camera and image', `# Image list with two lines of data per image:\n${ROWS}`],
  ['ESRI or Surfer grid', `NCOLS 3\nNROWS 120\ncellsize 1\n${ROWS}`],
  ['multiblock VTK', `<?xml version="1.0"?>\n<VTKFile type="vtkMultiBlockDataSet">\n${ROWS}`],
  ['Gmsh', `$MeshFormat\n4.1 0 8\n$EndMeshFormat\n$Nodes\n${ROWS}`],
  ['Medit', `MeshVersionFormatted 2\nDimension 3\nVertices\n120\n${ROWS}`],
  ['Abaqus', '** a part\n*Node, nset=all\n1, 0., 0., 0.\n2, 1., 0., 0.\n'],
  ['Nastran', 'GRID,1,,0.,0.,0.\nGRID,2,,1.,0.,0.\n'],
  ['Tecplot', `VARIABLES = "X" "Y" "Z"\nZONE I=120, F=POINT\n${ROWS}`],
  ['SU2', `NDIME= 3\nNPOIN= 120\n${ROWS}`],
  ['TetGen', '3 3 0 0\n1 0 0 0\n2 1 0 0\n3 0 1 0\n'],
  ['TetGen', '2 4 0\n1 1 2 3 4\n2 2 3 4 5\n'],
  ['FreeCAD', zipOf('Document.xml')],
  ['OpenSCAD', '// A die\ndifference() {\n  cube(10);\n}\n'],
  ['G-code', '; sliced\nG28\nG1 F1500 X10 Y20 Z0.2\n'],
  ['VRML', `#VRML V2.0 utf8\npoint [\n${ROWS}`],
  ['SDF or MJCF', '<?xml version="1.0"?>\n<mujoco model="arm">\n'],
  ['PDB', 'ATOM      1  N   GLY A   1      11.100   6.200  -6.500  1.00  0.00           N\n'],
  ['molecular XYZ trajectory', '2\nstep\nH 0 0 0\nH 0 0 0.74\n'.repeat(2)],
])('refuses %s by name, whatever the extension', async (name, content) => {
  for (const extension of ['', '.xyz', '.obj', '.off']) {
    for (const text of content.includes('\0') ? [content] : [content, content.replaceAll('\n', '\r\n')]) {
      await expect(read(Buffer.from(text, 'latin1'), extension)).rejects.toThrow(`${name} files are not supported: `);
    }
  }
});

test('the extension counts where the content says less', async () => {
  await expect(read('\x01\x02\0\0', '.sldprt')).rejects.toThrow('SolidWorks');
  await expect(read(zipOf('Manifest.dat').replace('a.model', ''), '.f3d')).rejects.toThrow('Fusion');
  await expect(read(ROWS, '.ptx')).rejects.toThrow('PTX');
  await expect(read('version https://git-lfs.github.com/spec/v1\n', '.step')).rejects.toThrow('Git LFS');
  expect((await read('v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n', '.vtm')).format).toBe('obj');
});

test('no extension belongs to two formats', () => {
  const extensions = [...FORMATS, ...UNREAD_FORMATS].flatMap((format) => format.extensions);
  expect(extensions).toEqual([...new Set(extensions)]);
});
