/** A 3D format that we know and cannot read. Many hold rows of numbers, and must not pass for tables of points. */
export interface UnreadFormat {
  readonly name: string;
  /** In lower case, with the dot. One that as often means something else, such as `.node` or `.pdb`, is not listed. */
  readonly extensions: readonly string[];
  /** Tested on the start of the file, one character for each byte, with every line ending as `\n`. */
  readonly signature?: RegExp;
  /** How to get a file that we read. */
  readonly conversion: string;
}

const xml = (element: string): RegExp => new RegExp(`^\\s*(?=<).*<${element}[\\s>]`, 's');
const run = (command: string): string => `run "${command}"`;
const exportFrom = (program: string, format: string): string => `export it from ${program} as ${format}`;

const CLOUDCOMPARE = exportFrom('CloudCompare', 'PLY');
const BLENDER = exportFrom('Blender', 'glTF');
const PARAVIEW = exportFrom('ParaView', 'VTU');
const MESHIO = run('meshio convert FILE out.vtu');
const GMSH = run('gmsh FILE -2 -o out.stl');
const ASSIMP = run('assimp export FILE out.glb');
const CHIMERAX = exportFrom('ChimeraX', 'GLB');
const SLICER = 'segment it in 3D Slicer, and export that as STL';
const ITS_CAD_PROGRAM = exportFrom('a CAD program', 'STL or 3MF');

const format = (name: string, extensions: string, conversion: string, signature?: RegExp): UnreadFormat => ({
  name,
  extensions: extensions.split(' ').filter(Boolean),
  conversion,
  signature,
});

/** Tried in order. */
export const UNREAD_FORMATS: readonly UnreadFormat[] = [
  // Scans and terrain
  // Two counts, the scanner's place and axes, and the first row of a 4 × 4 matrix.
  format('PTX', '.ptx', CLOUDCOMPARE, /^(\d+ *\n){2}((\S+ +){2}\S+ *\n){4}(\S+ +){3}\S+ *\n/),
  format('E57', '.e57', CLOUDCOMPARE, /^ASTM-E57/),
  format('Gaussian splat', '.ksplat .sog', exportFrom('SuperSplat', 'PLY')),
  format(
    'COLMAP camera and image',
    '',
    'open the points3D file beside it',
    /^# (Image|Camera|Rig calib|Frame) list with /,
  ),
  format('Bundler or VisualSFM', '.nvm', exportFrom('MeshLab', 'PLY'), /^(# Bundle file v|NVM_V3)/),
  format('ESRI or Surfer grid', '', run('gdal_translate -of XYZ FILE out.xyz'), /^\s*(n(cols|rows)\s+\d+\s+n|DSAA\s)/i),
  format('Draco', '.drc', run('draco_decoder -i FILE -o out.ply'), /^DRACO/),

  // Meshes for simulation
  format('ParaView collection', '.pvd', 'play the files that it lists with --sequence', xml('Collection')),
  format('multiblock VTK', '.vtm', 'open the files that it lists with --together', xml('VTKFile')),
  format('VTKHDF', '.vtkhdf', PARAVIEW),
  format('Fluent', '', MESHIO, /^\s*\([012] .*\n\(10 ?\(/s),
  format('Gmsh', '.msh', MESHIO, /^\$(MeshFormat|NOD)\s/m),
  format('Medit', '.mesh .meshb', MESHIO, /^ *MeshVersionFormatted\s/m),
  format('LS-DYNA', '', exportFrom('LS-PrePost', 'STL'), /^\*KEYWORD\b/im),
  format('Abaqus', '.inp', MESHIO, /^\*(heading|node|part) *(,|$)/im),
  format(
    'Nastran',
    '.nas .bdf',
    MESHIO,
    /^(BEGIN BULK|CEND *$|GRID(\* +\d|, *\d+ *, *\d* *,| {4}[ \d]{16}[-+ .\d]{8}))/m,
  ),
  format('Tecplot', '.tec .szplt', PARAVIEW, /^#!TDV|^[ \t]*ZONE\b.*\b([TINE]|NODES) *=/im),
  format('SU2', '.su2', MESHIO, /^NDIME *=/m),
  // A line of counts, then longer rows that are numbered from 0 or 1.
  format(
    'TetGen',
    '.ele .smesh',
    MESHIO,
    /^(#.*\n)*\s*[1-9]\d* +(3 +\d+ +[01] *\n *[01]( +\S+){3,} *\n *[12] |(4|10) +[01] *\n *[01]( +\d+){4})/,
  ),
  format('Kratos', '.mdpa', MESHIO, /^Begin (ModelPartData|Nodes)\b/m),
  format('FLAC3D', '.f3grid', MESHIO, /^\* ?GRIDPOINTS/m),
  format('PERMAS', '', MESHIO, /^\$ENTER COMPONENT/m),
  format('Netgen', '', MESHIO, /^mesh3d\s+dimension\s/m),
  format('I-DEAS universal', '.unv', GMSH, /^ {4}-1 *\n +\d+ *\n/),
  format('OpenFOAM', '.foam', PARAVIEW, /^FoamFile\s*\{/m),
  format('Exodus, CGNS or XDMF', '.exo .ex2 .cgns .xdmf .xmf', PARAVIEW, xml('Xdmf')),
  format('GTS', '.gts', run('gts2stl < FILE > out.stl'), /^\d+ \d+ \d+ GtsSurface/m),
  format('GOCAD', '', exportFrom('GOCAD', 'DXF'), /^GOCAD \w/),

  // CAD
  format('ACIS', '.sab', ITS_CAD_PROGRAM, /^(ACIS BinaryFile|\d+ \d+ \d+ \d+ *\n.*\b(ACIS|ASM) )/),
  format('Parasolid', '.x_t .x_b', ITS_CAD_PROGRAM, /^\*\*ABCDEFGHIJKLMNOPQRSTUVWXYZ/),
  format('SolidWorks', '.sldprt .sldasm', exportFrom('SolidWorks', 'STL or 3MF')),
  format('Inventor or Fusion', '.ipt .iam .f3d .f3z', exportFrom('that program', 'STL')),
  format('CATIA', '.catpart .catproduct .3dxml', exportFrom('CATIA', 'STL'), /^V5_CFV2/),
  format('Rhino', '.3dm', exportFrom('Rhino', 'OBJ'), /^3D Geometry File Format /),
  format('SketchUp', '.skp', exportFrom('SketchUp', 'STL'), /S\0k\0e\0t\0c\0h\0U\0p\0 \0M\0o\0d\0e\0l\0/),
  format('FreeCAD', '.fcstd', exportFrom('FreeCAD', 'STL or 3MF'), /^PK\x03\x04.{26}Document\.xml/s),
  format('DWG', '.dwg', run('dwg2dxf FILE'), /^AC10\d\d\0/),
  format('Revit', '.rvt .rfa', exportFrom('Revit', 'FBX or IFC')),
  format(
    'OpenSCAD',
    '.scad',
    run('openscad FILE -o out.stl'),
    /^[ \t]*(module \w+ *\(|\$fn *=|(polyhedron|cube|cylinder|translate|difference|union) *\()/m,
  ),
  format(
    'G-code',
    '.gcode .bgcode .gco',
    'open it in PrusaSlicer, and export its toolpaths as OBJ',
    /^GCDE|^(N\d+ +)?G0?[01] +([EF][-.\d]+ +)*[XYZ][-.\d]/m,
  ),

  // Scenes
  format('Alembic', '.abc', BLENDER, /^Ogawa/),
  format('VRML', '.wrl .vrml .wrz', exportFrom('MeshLab', 'PLY'), /^#(VRML|X3D) V/),
  format('SDF or MJCF', '', 'open its URDF file, or its meshes', xml('(sdf|mujoco)')),
  format('Open Inventor', '', exportFrom('FreeCAD', 'STL'), /^#Inventor V/),
  format('Maya', '.ma .mb', exportFrom('Maya', 'FBX or OBJ'), /^(\/\/Maya ASCII|FOR[48].{4,12}Maya)/s),
  format('3ds Max', '.max', exportFrom('3ds Max', 'FBX or OBJ')),
  format('Cinema 4D', '.c4d', exportFrom('Cinema 4D', 'glTF'), /^.C4DC4D6/s),
  format('ZBrush', '.ztl .zpr', exportFrom('ZBrush', 'OBJ'), /^ZBrush File/),
  format('LDraw', '.ldr', exportFrom('LeoCAD', 'OBJ'), /^0 (!LDRAW_ORG|Name: .*\.(ldr|dat|mpd))/im),
  format('Quake or Doom model', '.md3 .md5mesh', ASSIMP, /^(IDP3|MD5Version \d)/),
  format('BVH motion', '.bvh', BLENDER, /^\s*HIERARCHY\s+ROOT\s/),

  // Molecules and medical images
  format('PDB', '', CHIMERAX, /^(HEADER {4}.{40}\d\d-[A-Z]{3}-\d\d|(ATOM {2}|HETATM)[ \d]{5} .{18}[- \d]{4}\.\d{3})/m),
  format('CIF, MOL or MOL2', '.cif .mmcif .mol .mol2', CHIMERAX, /^(_atom_site[._]|@<TRIPOS>|[ \d]{30,36} V[23]000)/m),
  format('LAMMPS', '.lammpstrj', exportFrom('OVITO', 'glTF'), /^ITEM: TIME|\n[-+.\de \t]+xlo xhi\b/),
  // A count, a comment and that many atoms, and then the same again. A single frame is a table of points.
  format('molecular XYZ trajectory', '', 'keep one frame', /^ *(\d+) *\n.*\n( *[A-Z][a-z]?[ \t].*\n)+ *\1 *\n/),
  format('FreeSurfer', '', run('mris_convert FILE out.stl'), /^(\xff\xff\xfecreated by|#!ascii version of)/),
  format('DICOM, NIfTI or NRRD', '.dcm .nii .nrrd', SLICER, /^(.{128}DICM|.{344}n\+1\0|NRRD000)/s),
];

export function unreadFormatByContent(head: string): UnreadFormat | undefined {
  const text = head.includes('\0') ? head : head.replace(/\r\n?/g, '\n');
  return UNREAD_FORMATS.find(({ signature }) => signature?.test(text));
}

export const unreadFormatByExtension = (extension: string): UnreadFormat | undefined =>
  UNREAD_FORMATS.find(({ extensions }) => extensions.includes(extension));

export const describeUnread = ({ name, conversion }: UnreadFormat): string =>
  `${name} files are not supported: ${conversion}`;
