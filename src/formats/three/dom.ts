// As much of a browser's DOM as the loaders use. They index `childNodes` in loops, so it has to be a plain array.

import { InputError } from '../../base/errors.ts';
import { MAX_DEPTH } from '../limits.ts';
import { createXmlParser } from '../text/xml-parser.ts';

export class XmlElement {
  readonly nodeType = 1;
  nodeName: string;
  readonly attributes: Record<string, { value: string } | undefined> = {};
  /** Only elements. */
  childNodes: XmlElement[] = [];
  nextElementSibling: XmlElement | null = null;
  /** Without that of its children, and trimmed. */
  textContent = '';

  constructor(nodeName: string) {
    this.nodeName = nodeName;
  }

  get firstElementChild(): XmlElement | null {
    return this.childNodes[0] ?? null;
  }

  get documentElement(): XmlElement | null {
    return this.firstElementChild;
  }

  getAttribute(name: string): string | null {
    return this.attributes[name]?.value ?? null;
  }

  hasAttribute(name: string): boolean {
    return this.attributes[name] !== undefined;
  }

  setAttribute(name: string, value: string): void {
    this.attributes[name] = { value };
  }

  /** The first child of that name. */
  child(name: string): XmlElement | undefined {
    return this.childNodes.find(({ nodeName }) => nodeName === name);
  }

  /** The children of that name. */
  all(name: string): XmlElement[] {
    return this.childNodes.filter(({ nodeName }) => nodeName === name);
  }

  getElementsByTagName(name: string, found: XmlElement[] = []): XmlElement[] {
    for (const child of this.childNodes) {
      if (child.nodeName === name) found.push(child);
      child.getElementsByTagName(name, found);
    }
    return found;
  }
}

/** Exporters leave `&` unescaped and write odd names, so only tags that do not pair up are an error. */
export function parseDocument(text: string): XmlElement {
  const open = [new XmlElement('#document')];
  const parser = createXmlParser({ position: false });
  const addText = (more: string): void => {
    const element = open[open.length - 1];
    element.textContent = (element.textContent + more).trimStart();
  };
  parser.on('text', addText);
  parser.on('cdata', addText);
  parser.on('opentag', ({ name, attributes }) => {
    if (open.length > MAX_DEPTH) throw new InputError('too large: nested over 1,000 elements deep');
    const element = new XmlElement(name);
    for (const key in attributes) element.setAttribute(key, attributes[key]);
    const siblings = open[open.length - 1].childNodes;
    if (siblings.length > 0) siblings[siblings.length - 1].nextElementSibling = element;
    siblings.push(element);
    open.push(element);
  });
  parser.on('closetag', () => {
    const element = open.pop() as XmlElement;
    element.textContent = element.textContent.trimEnd();
  });
  parser.on('error', ({ message }) => {
    if (message.startsWith('unclosed tag')) throw new InputError('the file is cut off');
    if (/close tag|closing tag/.test(message)) throw new InputError(`not valid XML: ${message.replace(/\.$/, '')}`);
  });
  parser.write(text.replace(/&(?!#?\w+;)/g, '&amp;')).close();
  return open[0];
}
