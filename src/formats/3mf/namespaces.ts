// A file may give a namespace any prefix. Here each that we know gets its usual one, so that readers can go by names.
import { type Attributes, localName } from './xml.ts';

const CORE = '';
const FOREIGN = '?';
const URI_START = /^https?:\/\/schemas\.(microsoft\.com|3mf\.io)\/3dmanufacturing\//;
const SLIC3R = 'http://schemas.slic3r.org/3mf/2017/06';

/** By the URI, without the start that those of the standard share. */
const USUAL_PREFIXES = new Map([
  ['core/2015/02', CORE],
  ['material/2015/02', 'm'],
  ['production/2015/06', 'p'],
  ['production/alternatives/2021/04', 'pa'],
  ['trianglesets/2021/07', 't'],
  ['beamlattice/2017/02', 'b'],
  ['beamlattice/balls/2020/07', 'b2'],
  ['booleanoperations/2023/07', 'bo'],
  ['displacement/2023/10', 'd'],
  ['slice/2015/07', 's'],
  ['volumetric/2022/01', 'v'],
  [SLIC3R, 'slic3rpe'],
]);
const ALL_USUAL = new Set(USUAL_PREFIXES.values());

/** These are known only so that a note can tell of them. */
const UNREAD = [FOREIGN, 's', 'v', 'slic3rpe'];

const prefixOf = (name: string): string => name.slice(0, Math.max(0, name.indexOf(':')));

/** The prefixes in force at a place in a model part. One that was never declared is taken for what it usually is. */
export class Namespaces {
  /** The URIs of each prefix, innermost last. */
  private readonly uris = new Map<string, string[]>();
  /** The prefixes that each open element declares. */
  private readonly declared: string[][] = [];
  /** Whatever the root is in counts as the core, which admits drafts of the format. */
  private rootUri?: string;
  private rootPrefix = '';
  /** The prefix of PrusaSlicer's attributes, as last declared. */
  private slic3r = 'slic3rpe';

  /** Returns the attributes under their usual names. */
  enter(name: string, attributes: Attributes): Attributes {
    const prefixed = Object.keys(attributes).filter((key) => key === 'xmlns' || key.includes(':'));
    const declared: string[] = [];
    for (const key of prefixed) {
      if (key !== 'xmlns' && prefixOf(key) !== 'xmlns') continue;
      const [prefix, uri] = [key.slice('xmlns:'.length), attributes[key]?.trim() ?? ''];
      if (!this.uris.get(prefix)?.push(uri)) this.uris.set(prefix, [uri]);
      if (uri === SLIC3R) this.slic3r = prefix;
      declared.push(prefix);
    }
    if (this.declared.push(declared) === 1)
      [this.rootPrefix, this.rootUri] = [prefixOf(name), this.uriOf(prefixOf(name))];
    if (prefixed.length === 0) return attributes;
    const usualKey = (key: string): string => (key.includes(':') ? this.usualName(key) : key);
    return Object.fromEntries(Object.entries(attributes).map(([key, value]) => [usualKey(key), value]));
  }

  /** Returns whether the element declared any. */
  leave(): boolean {
    const declared = this.declared.pop() ?? [];
    for (const prefix of declared) this.uris.get(prefix)?.pop();
    return declared.length > 0;
  }

  uriOf = (prefix: string): string | undefined => this.uris.get(prefix)?.at(-1);

  usualName = (name: string): string => `${this.usualPrefixOf(prefixOf(name))}:${localName(name)}`;

  /** Whether we read the namespace of a prefix. */
  isRead = (prefix: string): boolean => !UNREAD.includes(this.usualPrefixOf(prefix));

  isReadElement = (name: string): boolean => this.isRead(prefixOf(name));

  /** How the attribute for PrusaSlicer's paint is written here, if it can be. */
  paintName = (): string => (this.usualPrefixOf(this.slic3r) === 'slic3rpe' ? `${this.slic3r}:mmu_segmentation` : '');

  private usualPrefixOf(prefix: string): string {
    const uri = this.uriOf(prefix);
    if (uri === undefined) return prefix === this.rootPrefix ? CORE : ALL_USUAL.has(prefix) ? prefix : FOREIGN;
    return uri === this.rootUri ? CORE : (USUAL_PREFIXES.get(uri.replace(URI_START, '')) ?? FOREIGN);
  }
}
