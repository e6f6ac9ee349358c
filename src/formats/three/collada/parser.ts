import { ColladaParser, type Source } from 'three-internals/collada/ColladaParser.js';
import { Growable } from '../../../geometry/growable.ts';
import { Scanner } from '../../text/scanner.ts';
import type { XmlElement } from '../dom.ts';

/** We draw no cameras, lights or physics, so a fault in them does not matter. Geometry is read once a node shows it. */
const PARSED = ['animation', 'controller', 'image', 'effect', 'material', 'node', 'visual_scene'];

export const WEIGHTS_SID = 'morph weights';

const wordsOf = (xml: XmlElement | undefined): string[] => (xml?.textContent ? xml.textContent.split(/\s+/) : []);

export function numbersIn(xml: XmlElement | undefined): Float64Array {
  const scanner = new Scanner(Buffer.from(xml?.textContent ?? ''));
  const numbers = new Growable(Float64Array);
  while (scanner.findRecord()) scanner.appendLine(numbers);
  return numbers.view();
}

/** The id that an attribute such as `url="#sail"` refers to. */
export const referenceIn = (xml: XmlElement | undefined, name: string): string =>
  xml?.getAttribute(name)?.replace(/^#/, '') ?? '';

export function sourceOf(xml: XmlElement): Source {
  const accessor = xml.child('technique_common')?.child('accessor');
  const names = xml.child('Name_array') ?? xml.child('IDREF_array');
  const numbers = numbersIn(xml.child('float_array') ?? xml.child('int_array'));
  const array = names ? wordsOf(names) : numbers.subarray(Number(accessor?.getAttribute('offset')));
  return { array, stride: Number(accessor?.getAttribute('stride')) || 1 };
}

/** Exporters under some locales write decimal commas. */
function mendCommas(xml: XmlElement): void {
  if (/^(float_array|float|color|matrix|translate|rotate|scale|bind_shape_matrix)$/.test(xml.nodeName))
    xml.textContent = xml.textContent.replace(/,\s/g, ' ').replaceAll(',', '.');
  for (const child of xml.childNodes) mendCommas(child);
}

/** A picture's name is a URI, though many exporters do not escape it. */
function unescaped(uri: string): string {
  try {
    return decodeURIComponent(uri);
  } catch {
    return uri;
  }
}

/** three.js's parser, taught Collada 1.5 and what exporters really write. */
export class LenientParser extends ColladaParser {
  override parseAsset(): void {}

  override parseSource = sourceOf;

  /** Nodes are kept by id, so each needs its own. */
  override prepareNodes(collada: XmlElement): void {
    mendCommas(collada);
    const ids = new Set<string | null>([null, '']);
    for (const node of collada.getElementsByTagName('node')) {
      if (!node.getAttribute('name')) node.setAttribute('name', node.getAttribute('id') ?? '');
      if (ids.has(node.getAttribute('id'))) node.setAttribute('id', this.generateId());
      ids.add(node.getAttribute('id'));
    }
  }

  /** There may be several libraries of a kind, and an image may lie in an effect. */
  override parseLibrary(collada: XmlElement, library: string, name: string, parse: (xml: XmlElement) => void): void {
    if (!PARSED.includes(name)) return;
    const elements =
      name === 'image' ? collada.getElementsByTagName(name) : collada.all(library).flatMap((each) => each.all(name));
    for (const element of elements) parse(element);
  }

  /** The target of a morph's weight is an array and an index, with no sid between them. */
  override parseAnimationChannel(xml: XmlElement): unknown {
    const target = xml.getAttribute('target') ?? '';
    if (!target.includes('/')) xml.setAttribute('target', target.replace(/\(|$/, `/${WEIGHTS_SID}$&`));
    return super.parseAnimationChannel(xml);
  }

  override parseImage(xml: XmlElement): void {
    const from = xml.child('init_from');
    const hex = (from?.child('hex') ?? xml.child('data'))?.textContent.replace(/\s/g, '');
    const name = hex
      ? `data:;base64,${Buffer.from(hex, 'hex').toString('base64')}`
      : unescaped((from?.child('ref') ?? from)?.textContent ?? '');
    if (name) this.library.images[xml.getAttribute('id') ?? ''] = { init_from: name };
  }

  override parseEffectSampler(xml: XmlElement): { source?: string } {
    return { source: xml.child('source')?.textContent ?? referenceIn(xml.child('instance_image'), 'url') };
  }
}
