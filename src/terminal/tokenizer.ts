import { StringDecoder } from 'node:string_decoder';

// The forms are those of ECMA-48, plus the old mouse report and the Linux console's function keys.
const WHOLE = /\x1b(?:\[M.{3}|\[\[[A-E]|\[(?![M[])[0-?]*[ -/]*[@-~]|[\]P_][^\x07\x1b\x03]*(?:\x07|\x1b\\)|O\d*[@-~])/sy;
const UNFINISHED = /\x1b(?:\[M.{0,2}|\[\[|\[[0-?]*[ -/]*|[\]P_][^\x07\x1b\x03]*\x1b?|O\d*)?$/sy;
/** A sequence that something else cut short, a key with Alt, or Escape alone. */
const BROKEN = /\x1b(?:\[[0-?]*[ -/]*|[\]P_][^\x07\x1b\x03]*|[ -~])?/sy;
const REPLY = /^\x1b(?:[\]P_]|\[[?>=]|\[[\d;]*[ntR]$)/;

const ESCAPE = '\x1b';
const PASTE_START = '\x1b[200~';
const PASTE_END = '\x1b[201~';
const MAX_SEQUENCE_LENGTH = 4096;

interface Listener {
  /** One whole character, key sequence or mouse report. */
  onKey(sequence: string): void;
  onReply(sequence: string): void;
}

function matchAt(pattern: RegExp, text: string, at: number): string | undefined {
  pattern.lastIndex = at;
  return pattern.exec(text)?.[0];
}

/** Cuts input into whole sequences, however it arrives. Pasted text is dropped, so that it presses no keys. */
export class Tokenizer {
  private readonly decoder = new StringDecoder('utf8');
  private readonly listener: Listener;
  private held = '';
  private isPasting = false;

  constructor(listener: Listener) {
    this.listener = listener;
  }

  /** How long to wait for more before calling `flush`. Escape alone is also how every sequence starts. */
  get patienceMs(): number | undefined {
    if (this.held === ESCAPE && !this.isPasting) return 100;
    return this.held || this.isPasting ? 1000 : undefined;
  }

  write(bytes: Uint8Array): void {
    const text = this.held + this.decoder.write(bytes);
    this.held = '';
    for (let at = 0; at < text.length; ) {
      if (text[at] !== ESCAPE) {
        const character = String.fromCodePoint(text.codePointAt(at) ?? 0);
        at += character.length;
        if (!this.isPasting && character !== '\ufffd') this.listener.onKey(character);
        continue;
      }
      const whole = matchAt(WHOLE, text, at);
      if (!whole && matchAt(UNFINISHED, text, at)) {
        // Of an endless sequence the start is enough, to know its end when it comes.
        this.held = text.length - at > MAX_SEQUENCE_LENGTH ? text.slice(at, at + 2) + text.slice(-1) : text.slice(at);
        return;
      }
      const sequence = whole ?? matchAt(BROKEN, text, at) ?? ESCAPE;
      at += sequence.length;
      if (whole || sequence === ESCAPE) this.deliver(sequence);
    }
  }

  flush(): void {
    const wasEscape = this.held === ESCAPE && !this.isPasting;
    this.held = '';
    this.isPasting = false;
    if (wasEscape) this.listener.onKey(ESCAPE);
  }

  private deliver(sequence: string): void {
    if (REPLY.test(sequence)) this.listener.onReply(sequence);
    else if (sequence === PASTE_START || sequence === PASTE_END) this.isPasting = sequence === PASTE_START;
    else if (!this.isPasting) this.listener.onKey(sequence);
  }
}
