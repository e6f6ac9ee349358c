export interface Link {
  readonly name: string;
  readonly megabits: number;
  readonly roundTripMs: number;
}

export const LOCAL: Link = { name: 'local', megabits: Infinity, roundTripMs: 0 };

const PACKET_BYTES = 1400;

/** One direction of a link. Packets wait for the wire, cross it in half a round trip, and arrive in order. */
export class Wire {
  bytesInFlight = 0;
  private readonly link: Link;
  private readonly receive: (packet: string) => void;
  private readonly packets: { arrival: number; bytes: string }[] = [];
  private freeAt = 0;
  private timer?: NodeJS.Timeout;

  constructor(link: Link, receive: (packet: string) => void) {
    this.link = link;
    this.receive = receive;
  }

  /** One character for each byte. */
  send(bytes: string): void {
    const step = this.link === LOCAL ? bytes.length : PACKET_BYTES;
    for (let start = 0; start < bytes.length; start += step) {
      const packet = bytes.slice(start, start + step);
      const now = performance.now();
      this.freeAt = Math.max(this.freeAt, now) + (packet.length * 8) / (this.link.megabits * 1000);
      this.packets.push({ arrival: this.freeAt + this.link.roundTripMs / 2, bytes: packet });
      this.bytesInFlight += packet.length;
    }
    this.deliver();
  }

  close(): void {
    this.packets.length = 0;
    clearTimeout(this.timer);
  }

  private deliver(): void {
    clearTimeout(this.timer);
    while (this.packets.length > 0 && this.packets[0].arrival <= performance.now()) {
      const [{ bytes }] = this.packets.splice(0, 1);
      this.bytesInFlight -= bytes.length;
      this.receive(bytes);
    }
    if (this.packets.length > 0)
      this.timer = setTimeout(() => this.deliver(), this.packets[0].arrival - performance.now());
  }
}
