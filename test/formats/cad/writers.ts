// Writers of small CAD files, whose sizes and volumes are known on paper.

const real = (number) =>
  number
    .toExponential()
    .toUpperCase()
    .replace(/^(-?\d)E/, '$1.E');
const list = (items) => `(${items.join(',')})`;

export class StepWriter {
  lines = [];

  add(entity) {
    this.lines.push(`#${this.lines.length + 1}=${entity};`);
    return `#${this.lines.length}`;
  }

  siUnit(prefix = '.MILLI.') {
    return this.add(`(LENGTH_UNIT()NAMED_UNIT(*)SI_UNIT(${prefix},.METRE.))`);
  }

  convertedUnit(name, size, base) {
    const measure = this.add(`LENGTH_MEASURE_WITH_UNIT(LENGTH_MEASURE(${real(size)}),${base})`);
    const exponents = this.add('DIMENSIONAL_EXPONENTS(1.,0.,0.,0.,0.,0.,0.)');
    return this.add(`(CONVERSION_BASED_UNIT('${name}',${measure})LENGTH_UNIT()NAMED_UNIT(${exponents}))`);
  }

  point(at) {
    return this.add(`CARTESIAN_POINT('',${list(at.map(real))})`);
  }

  axes(at = [0, 0, 0], z = [0, 0, 1], x = [1, 0, 0]) {
    const directions = [z, x].map((vector) => this.add(`DIRECTION('',${list(vector.map(real))})`));
    return this.add(`AXIS2_PLACEMENT_3D('',${this.point(at)},${directions})`);
  }

  /** It stands on the origin. Its faces are the side, the bottom and the top. */
  cylinder(radius, height) {
    const [low, high] = [0, height].map((z) => {
      const vertex = this.add(`VERTEX_POINT('',${this.point([radius, 0, z])})`);
      const circle = this.add(`CIRCLE('',${this.axes([0, 0, z])},${real(radius)})`);
      return this.add(`EDGE_CURVE('',${vertex},${vertex},${circle},.T.)`);
    });
    const bound = (edge, sense) => {
      const loop = this.add(`EDGE_LOOP('',(${this.add(`ORIENTED_EDGE('',*,*,${edge},${sense})`)}))`);
      return this.add(`FACE_BOUND('',${loop},.T.)`);
    };
    const face = (bounds, surface, sense) =>
      this.add(`ADVANCED_FACE('',${list(bounds)},${this.add(surface)},${sense})`);
    const faces = [
      face([bound(low, '.T.'), bound(high, '.F.')], `CYLINDRICAL_SURFACE('',${this.axes()},${real(radius)})`, '.T.'),
      face([bound(low, '.F.')], `PLANE('',${this.axes()})`, '.F.'),
      face([bound(high, '.T.')], `PLANE('',${this.axes([0, 0, height])})`, '.T.'),
    ];
    return { faces, solid: this.add(`MANIFOLD_SOLID_BREP('',${this.add(`CLOSED_SHELL('',${list(faces)})`)})`) };
  }

  /** `instance` is what `place` returns. */
  paint(item, color, { context }, instance, isByContext = false) {
    let style = this.add(`COLOUR_RGB('',${color.map(real)})`);
    for (const wrapper of [
      "FILL_AREA_STYLE_COLOUR('',@)",
      "FILL_AREA_STYLE('',(@))",
      'SURFACE_STYLE_FILL_AREA(@)',
      "SURFACE_SIDE_STYLE('',(@))",
      'SURFACE_STYLE_USAGE(.BOTH.,@)',
      isByContext
        ? `PRESENTATION_STYLE_BY_CONTEXT((@),${this.shapeOf(instance, context)})`
        : 'PRESENTATION_STYLE_ASSIGNMENT((@))',
      instance && !isByContext
        ? `CONTEXT_DEPENDENT_OVER_RIDING_STYLED_ITEM('',(@),${item},$,(${instance.relation}))`
        : `STYLED_ITEM('',(@),${item})`,
      `MECHANICAL_DESIGN_GEOMETRIC_PRESENTATION_REPRESENTATION('',(@),${context})`,
    ])
      style = this.add(wrapper.replace('@', style));
  }

  product(name, items = [], unit = this.siUnit(), type = 'SHAPE_REPRESENTATION') {
    const radian = this.add('(NAMED_UNIT(*)PLANE_ANGLE_UNIT()SI_UNIT($,.RADIAN.))');
    const units = unit ? `GLOBAL_UNIT_ASSIGNED_CONTEXT((${unit},${radian}))` : '';
    const context = this.add(`(GEOMETRIC_REPRESENTATION_CONTEXT(3)${units}REPRESENTATION_CONTEXT('',''))`);
    const application = this.add("APPLICATION_CONTEXT('automotive design')");
    const product = this.add(`PRODUCT('${name}','${name}','',(${this.add(`PRODUCT_CONTEXT('',${application},'')`)}))`);
    const formation = this.add(`PRODUCT_DEFINITION_FORMATION('','',${product})`);
    const stage = this.add(`PRODUCT_DEFINITION_CONTEXT('part definition',${application},'design')`);
    const definition = this.add(`PRODUCT_DEFINITION('','',${formation},${stage})`);
    const origin = this.axes();
    const shape = this.add(`${type}('',${list([origin, ...items])},${context})`);
    this.add(`SHAPE_DEFINITION_REPRESENTATION(${this.add(`PRODUCT_DEFINITION_SHAPE('','',${definition})`)},${shape})`);
    return { definition, shape, origin, context };
  }

  place(child, parent, axes, isReversed = false) {
    const order = (pair) => (isReversed ? pair.reverse() : pair);
    const usage = this.add(`NEXT_ASSEMBLY_USAGE_OCCURRENCE('','','',${parent.definition},${child.definition},$)`);
    const move = this.add(`ITEM_DEFINED_TRANSFORMATION('','',${order([child.origin, axes])})`);
    const relation = this.add(
      `(REPRESENTATION_RELATIONSHIP('','',${order([child.shape, parent.shape])})` +
        `REPRESENTATION_RELATIONSHIP_WITH_TRANSFORMATION(${move})SHAPE_REPRESENTATION_RELATIONSHIP())`,
    );
    const shape = this.add(`PRODUCT_DEFINITION_SHAPE('','',${usage})`);
    this.add(`CONTEXT_DEPENDENT_SHAPE_REPRESENTATION(${relation},${shape})`);
    return { relation, shape, axes };
  }

  shapeOf({ shape, axes }, context) {
    const representation = this.add(`SHAPE_REPRESENTATION('',(${axes}),${context})`);
    this.add(`SHAPE_DEFINITION_REPRESENTATION(${shape},${representation})`);
    return representation;
  }

  refer(product, name) {
    const file = this.add(`DOCUMENT_FILE('${name}','','',${this.add("DOCUMENT_TYPE('')")},'',$)`);
    this.add(`APPLIED_DOCUMENT_REFERENCE(${file},'',(${product.definition}))`);
  }

  get text() {
    const header =
      "FILE_DESCRIPTION((''),'2;1');FILE_NAME('','',(''),(''),'','','');FILE_SCHEMA(('AUTOMOTIVE_DESIGN'));";
    return `ISO-10303-21;\nHEADER;\n${header}\nENDSEC;\nDATA;\n${this.lines.join('\n')}\nENDSEC;\nEND-ISO-10303-21;\n`;
  }
}

/** One cylinder. `unitOf` adds its unit to the writer. */
export function stepCylinder({ name = 'pin', radius = 1, height = 3, unitOf = (step) => step.siUnit() } = {}) {
  const step = new StepWriter();
  step.product(name, [step.cylinder(radius, height).solid], unitOf(step));
  return step.text;
}

/** `entity` is its type and parameters. By default it is a flat spline surface of 2 by 3. */
export function igesFile(
  flag,
  unitName,
  entity = '128,1,1,1,1,0,0,1,0,0,0,0,1,1,0,0,1,1,1,1,1,1,0,0,0,2,0,0,0,3,0,2,3,0,0,1,0,1',
) {
  const records = (letter, texts) => texts.map((text, i) => text.padEnd(72) + letter + String(i + 1).padStart(7));
  const columns = (...fields) => fields.map((field) => String(field).padStart(8)).join('');
  const type = entity.split(',')[0];
  const parameters = `${entity};`.match(/.{1,63}[,;]/g).map((text) => text.padEnd(64) + columns(1));
  const global = [
    '1H,,1H;,3Ha,b,1Hf,1Hs,1Hv,32,38,6,308,15,1Hp,',
    `1.,${flag},${unitName.length}H${unitName},1,1.,,1.E-6,9.;`,
  ];
  return [
    ...records('S', ['']),
    ...records('G', global),
    ...records('D', [columns(type, 1, 0, 0, 0, 0, 0, 0, '00000000'), columns(type, 0, 0, parameters.length, 0)]),
    ...records('P', parameters),
    ...records('T', [`S      1G      2D      2P${String(parameters.length).padStart(7)}`]),
    '',
  ].join('\n');
}

/** One face: a disk around the origin. */
export const brepDisk = (radius) => `DBRep_DrawableShape

CASCADE Topology V1, (c) Matra-Datavision
Locations 0
Curve2ds 0
Curves 1
2 0 0 0 0 0 1 1 0 0 0 1 0 ${radius}
Polygon3D 0
PolygonOnTriangulations 0
Surfaces 1
1 0 0 0 0 0 1 1 0 0 0 1 0
Triangulations 0

TShapes 4
Ve\n1e-07\n${radius} 0 0\n0 0\n\n0101101\n*
Ed\n 1e-07 1 1 0\n1 1 0 0 ${2 * Math.PI}\n0\n\n0101000\n+4 0 -4 0 *
Wi\n\n0101100\n+3 0 *
Fa\n0 1e-07 1 0\n\n0111000\n+2 0 *

+1 0
`;
