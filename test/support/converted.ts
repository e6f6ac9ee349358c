// One triangle, with a corner at 10, 20 and 40 along each axis, in formats that assimp converts.
import { spawnSync } from 'node:child_process';
import { convertWithAssimp } from '../../src/files/assimp.ts';
import { readModel } from '../../src/formats/read-model.ts';
import { sceneBounds } from '../../src/scene/world-points.ts';

export const hasAssimp = spawnSync('assimp', ['version']).status === 0;

const CORNERS = [
  [10, 0, 0],
  [0, 20, 0],
  [0, 0, 40],
];
const NUMBERS = CORNERS.flat();

/** `files` are the models that a scene file names. */
export const read = (content, files = {}, mention = undefined) =>
  readModel(Buffer.from(content), '', {
    progress: async () => {},
    readSideFile: async () => undefined,
    readModel: (name) => read(files[name]),
    convert: convertWithAssimp,
    mention,
  });

/** To five digits, and without the noise around 0. */
export function boundsOf(scene) {
  const { min, max } = sceneBounds(scene);
  return [...min, ...max].map((value) => (Math.abs(value) < 1e-5 ? 0 : Number(value.toPrecision(5))));
}

export const Z_UP_FBX = { UpAxis: 2, UpAxisSign: 1, FrontAxis: 1, FrontAxisSign: -1, CoordAxis: 0, CoordAxisSign: 1 };
const typesOf = (name) => (name.endsWith('Factor') ? ['double', 'Number', ''] : ['int', 'Integer', '']);

export const fbx = (settings) => `; FBX 7.4.0 project file
FBXHeaderExtension: {
  FBXVersion: 7400
}
GlobalSettings: {
  Properties70: {
${Object.entries(settings)
  .map(([name, value]) => `    P: ${[name, ...typesOf(name)].map((word) => `"${word}"`).join(', ')},${value}`)
  .join('\n')}
  }
}
Objects: {
  Geometry: 7, "Geometry::sail", "Mesh" {
    Vertices: *9 { a: ${NUMBERS} }
    PolygonVertexIndex: *3 { a: 0,1,-3 }
  }
  Model: 8, "Model::sail", "Mesh" {
    Version: 232
  }
}
Connections: {
  C: "OO",8,0
  C: "OO",7,8
}
`;

export const packed = (Type, ...values) => Buffer.from(Type.from(values).buffer);
const joined = (...pieces) => Buffer.concat(pieces.map((piece) => Buffer.from(piece)));

export function binaryFbx(settings) {
  const text = (value) => joined('S', packed(Uint32Array, value.length), value);
  const id = (value) => joined('L', packed(Uint32Array, value, 0));
  const list = (code, Type, values) =>
    joined(
      code,
      packed(Uint32Array, values.length, 0, values.length * Type.BYTES_PER_ELEMENT),
      packed(Type, ...values),
    );
  const setting = ([name, value]) => {
    const number = name.endsWith('Factor') ? ['D', packed(Float64Array, value)] : ['I', packed(Int32Array, value)];
    return ['P', [...[name, ...typesOf(name)].map(text), joined(...number)]];
  };
  const END = Buffer.alloc(13);
  // Each record starts with the place of its end.
  const append = (file, [name, values, children = []]) => {
    const header = packed(Uint32Array, 0, values.length, joined(...values).length);
    const whole = children.reduce(append, joined(file, header, [name.length], name, ...values));
    const closed = children.length > 0 ? joined(whole, END) : whole;
    closed.writeUInt32LE(closed.length, file.length);
    return closed;
  };
  const geometry = [
    ['Vertices', [list('d', Float64Array, NUMBERS)]],
    ['PolygonVertexIndex', [list('i', Int32Array, [0, 1, -3])]],
  ];
  const objects = [
    ['Geometry', [id(7), text('sail\0\x01Geometry'), text('Mesh')], geometry],
    ['Model', [id(8), text('sail\0\x01Model'), text('Mesh')], [['Version', [joined('I', packed(Int32Array, 232))]]]],
  ];
  const link = (child, parent) => ['C', [text('OO'), id(child), id(parent)]];
  const records = [
    ['FBXHeaderExtension', [], [['FBXVersion', [joined('I', packed(Int32Array, 7400))]]]],
    ['GlobalSettings', [], [['Properties70', [], Object.entries(settings).map(setting)]]],
    ['Objects', [], objects],
    ['Connections', [], [link(8, 0), link(7, 8)]],
  ];
  return joined(records.reduce(append, joined('Kaydara FBX Binary  \0\x1a\0', packed(Uint32Array, 7400))), END);
}

export const collada = (asset) => `<?xml version="1.0"?>
<COLLADA version="1.4.1"><asset>${asset}</asset>
<library_geometries><geometry id="g"><mesh>
  <source id="p"><float_array id="a" count="9">${NUMBERS.join(' ')}</float_array><technique_common>
    <accessor source="#a" count="3" stride="3">${[...'XYZ'].map((name) => `<param name="${name}" type="float"/>`).join('')}</accessor>
  </technique_common></source>
  <vertices id="v"><input semantic="POSITION" source="#p"/></vertices>
  <triangles count="1"><input semantic="VERTEX" source="#v" offset="0"/><p>0 1 2</p></triangles>
</mesh></geometry></library_geometries>
<library_visual_scenes><visual_scene id="s"><node id="n"><instance_geometry url="#g"/></node></visual_scene></library_visual_scenes>
<scene><instance_visual_scene url="#s"/></scene></COLLADA>`;

export const chunk = (id, ...pieces) =>
  joined(packed(Uint16Array, id), packed(Uint32Array, 6 + joined(...pieces).length), ...pieces);

export function threeDs(masterScale, { faces = [packed(Uint16Array, 1, 0, 1, 2, 0)], entries = [], after = [] } = {}) {
  const mesh = chunk(
    0x4100,
    chunk(0x4110, packed(Uint16Array, 3), packed(Float32Array, ...NUMBERS)),
    chunk(0x4120, ...faces),
  );
  const editor = chunk(
    0x3d3d,
    chunk(0x0100, packed(Float32Array, masterScale)),
    ...entries,
    chunk(0x4000, 'sail\0', mesh),
  );
  return chunk(0x4d4d, chunk(0x0002, packed(Uint32Array, 3)), editor, ...after);
}

export const amfVolume = (attributes = '', content = '') =>
  `<volume ${attributes}>${content}<triangle><v1>0</v1><v2>1</v2><v3>2</v3></triangle></volume>`;

export const amf = (attributes = '', volumes = amfVolume(), rest = '') => `<?xml version="1.0"?>
<amf ${attributes}><object id="1"><mesh><vertices>
${CORNERS.map(([x, y, z]) => `<vertex><coordinates><x>${x}</x><y>${y}</y><z>${z}</z></coordinates></vertex>`).join('')}
</vertices>${volumes}</mesh></object>${rest}</amf>`;

/** Group codes and values, parted by spaces. */
export const DXF_FACE = '0 3DFACE 8 0 10 10 20 0 30 0 11 0 21 20 31 0 12 0 22 0 32 40 13 0 23 0 33 40';

export function dxf({ unit = undefined, tables = '', blocks = '', entities = DXF_FACE } = {}) {
  const sections = { HEADER: unit === undefined ? '' : `9 $INSUNITS 70 ${unit}`, TABLES: tables, BLOCKS: blocks };
  const words = Object.entries({ ...sections, ENTITIES: entities }).map(
    ([name, content]) => `0 SECTION 2 ${name} ${content} 0 ENDSEC`,
  );
  return `${words.join(' ')} 0 EOF `.replace(/ +/g, '\r\n');
}

/** `unit` defines #2. */
export const ifc = (unit) => `ISO-10303-21;
HEADER;
FILE_SCHEMA(('IFC2X3'));
ENDSEC;
DATA;
#1=IFCSIUNIT(*,.AREAUNIT.,$,.SQUARE_METRE.);
${unit}
#6=IFCPERSON($,'a',$,$,$,$,$,$);
#7=IFCORGANIZATION($,'a',$,$,$);
#8=IFCPERSONANDORGANIZATION(#6,#7,$);
#19=IFCAPPLICATION(#7,'1','a','a');
#9=IFCOWNERHISTORY(#8,#19,$,.ADDED.,$,$,$,0);
#10=IFCUNITASSIGNMENT((#1,#2));
#11=IFCCARTESIANPOINT((0.,0.,0.));
#12=IFCAXIS2PLACEMENT3D(#11,$,$);
#13=IFCGEOMETRICREPRESENTATIONCONTEXT($,'Model',3,1.E-05,#12,$);
#14=IFCPROJECT('p',#9,'p',$,$,$,$,(#13),#10);
${CORNERS.map((corner, i) => `#2${i}=IFCCARTESIANPOINT((${corner.map((value) => `${value}.`)}));`).join('\n')}
#23=IFCPOLYLOOP((#20,#21,#22));
#24=IFCFACEOUTERBOUND(#23,.T.);
#25=IFCFACE((#24));
#26=IFCCLOSEDSHELL((#25));
#27=IFCFACETEDBREP(#26);
#28=IFCSHAPEREPRESENTATION(#13,'Body','Brep',(#27));
#29=IFCPRODUCTDEFINITIONSHAPE($,$,(#28));
#30=IFCLOCALPLACEMENT($,#12);
#31=IFCSITE('s',#9,'s',$,$,#30,#29,$,.ELEMENT.,$,$,$,$,$);
#32=IFCRELAGGREGATES('r',#9,$,$,#14,(#31));
ENDSEC;
END-ISO-10303-21;
`;
export const IFC_MILLIMETER = '#2= IFCSIUNIT(*,.LENGTHUNIT.,.MILLI.,.METRE.);';
export const IFC_FOOT = `#3=IFCSIUNIT(*,.LENGTHUNIT.,$,.METRE.);
#4=IFCDIMENSIONALEXPONENTS(1,0,0,0,0,0,0);
#5=IFCMEASUREWITHUNIT(IFCRATIOMEASURE(0.3048),#3);
#2=IFCCONVERSIONBASEDUNIT(#4,.LENGTHUNIT.,'FOOT',#5);`;

export const x3d = (head = '', rest = '') => `<?xml version="1.0"?>
<X3D version="3.3"><head>${head}</head><Scene>
<Shape><IndexedFaceSet coordIndex="0 1 2 -1"><Coordinate point="${NUMBERS.join(' ')}"/></IndexedFaceSet></Shape>${rest}
</Scene></X3D>`;

export const smd = () => `version 1
nodes
0 "root" -1
end
skeleton
time 0
0 0 0 0 0 0 0
end
triangles
cloth
${CORNERS.map((corner) => `0 ${corner.join(' ')} 0 0 1 0 0`).join('\n')}
end
`;

export const ase = () => `*3DSMAX_ASCIIEXPORT 200
*GEOMOBJECT {
*NODE_NAME "sail"
*MESH {
*MESH_NUMVERTEX 3
*MESH_NUMFACES 1
*MESH_VERTEX_LIST {
${CORNERS.map((corner, i) => `*MESH_VERTEX ${i} ${corner.join(' ')}`).join('\n')}
}
*MESH_FACE_LIST {
*MESH_FACE 0: A: 0 B: 1 C: 2
}
}
}
`;
