import { StringDecoder } from 'node:string_decoder';

// The forms are those of ECMA-48, plus the old mouse report and the Linux console's function keys.
const WHOLE = /\x1b(?:\[M.{3}|\[\[[A-E]|\[(?![M[])[0-?]*[ -/]*[@-~]|[\]P_][^\x07\x1b\x03]*(?:\x07|\x1b\\)|O\d*[@-~])/sy;
const UNFINISHED = /\x1b(?:\[M.{0,2}|\[\[|\[[0-?]*[ -/]*|[\]P_][^\x07\x1b\x03]*\x1b?|O\d*)?$/sy;
/** Escape and a character that starts no sequence and ends none. */
const WITH_ALT = /\x1b[^\x1b[\]\\OP_\x03\ufffd]/uy;
/** A sequence that something else cut short, or Escape alone. */
const BROKEN = /\x1b(?:\[[0-?]*[ -/]*|[\]P_][^\x07\x1b\x03]*|[O\\])?/sy;
const REPLY = /^\x1b(?:[\]P_]|\[[?>=]|\[[\d;]*[ntR]$)/;

const ESCAPE = '\x1b';
export const PASTE_START = '\x1b[200~';
const PASTE_END = '\x1b[201~';
const MAX_SEQUENCE_LENGTH = 4096;

interface Listener {
  /** One whole character, key sequence or mouse report, or `PASTE_START` and the text that was pasted. */
  onKey(sequence: string): void;
  onReply(sequence: string): void;
}

function matchAt(pattern: RegExp, text: string, at: number): string | undefined {
  pattern.lastIndex = at;
  return pattern.exec(text)?.[0];
}

/** Cuts input into whole sequences, however it arrives. Pasted text stays in one piece, so that it presses no keys. */
export class Tokenizer {
  private readonly decoder = new StringDecoder('utf8');
  private readonly listener: Listener;
  private held = '';
  /** Defined during a paste. */
  private pasted: string | undefined;

  constructor(listener: Listener) {
    this.listener = listener;
  }

  /** How long to wait for more before calling `flush`. Escape alone is also how every sequence starts. */
  get patienceMs(): number | undefined {
    if (this.pasted !== undefined) return 1000;
    return this.held === ESCAPE ? 100 : this.held ? 1000 : undefined;
  }

  write(bytes: Uint8Array): void {
    const text = this.held + this.decoder.write(bytes);
    this.held = '';
    for (let at = 0; at < text.length; ) {
      if (text[at] !== ESCAPE) {
        const character = String.fromCodePoint(text.codePointAt(at) ?? 0);
        at += character.length;
        if (character !== '\ufffd') this.deliver(character);
        continue;
      }
      const whole = matchAt(WHOLE, text, at) ?? matchAt(WITH_ALT, text, at);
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
    const wasEscape = this.held === ESCAPE && this.pasted === undefined;
    this.held = '';
    this.pasted = undefined;
    if (wasEscape) this.listener.onKey(ESCAPE);
  }

  private deliver(sequence: string): void {
    const { listener, pasted } = this;
    if (REPLY.test(sequence)) listener.onReply(sequence);
    else if (sequence === PASTE_START) this.pasted = '';
    else if (sequence === PASTE_END) {
      this.pasted = undefined;
      if (pasted) listener.onKey(PASTE_START + pasted);
    } else if (pasted === undefined) listener.onKey(sequence);
    else if (sequence[0] !== ESCAPE && pasted.length < MAX_SEQUENCE_LENGTH) this.pasted += sequence;
  }
}
