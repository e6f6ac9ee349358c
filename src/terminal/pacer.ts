// A link has a speed and a delay. A frame waits for the frames before it, takes bytes / speed to send, and is
// acknowledged a round trip later. The pacer measures speed and round trip, and allows the next frame just
// before the link would fall idle. Times are in milliseconds, and speeds in bytes a millisecond.
import { clamp, mix } from '../math/scalar.ts';

/** A moment, and how long the program had by then spent waiting for input. */
export interface ClockReading {
  readonly time: number;
  readonly idle: number;
}

interface Sent extends ClockReading {
  /** 0 for a probe: a bare request, which measures the round trip. */
  readonly bytes: number;
  /** How long the program had worked since it last sent. */
  readonly work: number;
}

const MIN_FRAME_MS = 1000 / 60;
/** A terminal silent for this long may never answer, and gets frames at a fixed rate. */
const SILENCE_MS = 500;
const UNPACED_FRAME_MS = 1000 / 30;
/** When answers stop, one frame goes out this often, in case one was lost. */
const STALL_MS = 3000;
/** After a pause this long, the round trip is measured again. */
const PAUSE_MS = 1000;
/** A probe in mid-motion has to wait for an empty wire, so it comes no more often than this. */
const PROBE_INTERVAL_MS = 5000;
/** Smaller frames pass too quickly to time. */
const MIN_TIMED_BYTES = 1500;
/** The speed is a moving average: each new frame multiplies the weight of the earlier ones by this. */
const DECAY = 0.85;
/** From this speed up, 48 Mbit/s, frames have no byte budget. */
const FAST_LINK_SPEED = 6000;
/** Bytes that a frame gets beyond what the link carries at the full frame rate. So a slow link loses rate and detail. */
const BASE_BUDGET = 7000;
const MAX_TRACKED = 256;

const workBetween = (from: ClockReading, to: ClockReading): number => to.time - from.time - (to.idle - from.idle);

export class Pacer {
  /** For a link that goes on beyond whatever answers. */
  speedLimit = Infinity;
  private limitLiftsAt = 0;
  private readonly inFlight: Sent[] = [];
  private last: Sent | undefined;
  private firstSentAt = Infinity;
  private answeredAt: number | undefined;
  private wireFreeAt = 0;
  private drawTime = 0;
  private roundTrip = 0;
  /** Undefined while the round trip is in doubt. */
  private probedAt: number | undefined;
  private timedBytes = 0;
  private timeOnWire = 0;
  /** The highest speed since the last probe. */
  private peakSpeed = 0;
  private readonly silence: number;

  constructor(expectsAnswers = true) {
    this.silence = expectsAnswers ? SILENCE_MS : 0;
  }

  private get speed(): number {
    return this.timeOnWire > 0 ? this.timedBytes / this.timeOnWire : Infinity;
  }

  get unanswered(): number {
    return this.inFlight.length;
  }

  /** When the next frame may go, unless an answer brings that forward. */
  get readyAt(): number {
    return Math.max(this.roomAt, this.limitLiftsAt);
  }

  private get roomAt(): number {
    const { last, inFlight, roundTrip } = this;
    if (!last || inFlight.length === 0) return 0;
    if (this.answeredAt === undefined)
      return Math.max(this.firstSentAt + this.silence, last.time + UNPACED_FRAME_MS - this.drawTime);
    const isUntried = this.probedAt === undefined || (this.timedBytes === 0 && last.bytes >= MIN_TIMED_BYTES);
    const room = isUntried ? 1 : 2 + roundTrip / Math.max(last.bytes / this.speed, MIN_FRAME_MS);
    if (inFlight.length >= room) return Math.max(this.wireFreeAt, last.time) + STALL_MS;
    const jitter = 5 + roundTrip / 16;
    return this.wireFreeAt - this.drawTime - jitter;
  }

  /** The most bytes that a frame sent now should have. */
  budget(now: number): number {
    const speed = Math.min(this.speed, this.speedLimit);
    if (speed >= FAST_LINK_SPEED) return Infinity;
    const steady = Math.min(BASE_BUDGET + speed * MIN_FRAME_MS, speed * 250);
    // Frames that come less often than the link could take them may be larger.
    return Math.max(steady, 0.7 * speed * Math.min(now - (this.last?.time ?? 0), 100));
  }

  /** How long the answers still under way are worth waiting for. */
  patience(now: number): number {
    if (this.answeredAt === undefined) return Math.max(Math.min(this.firstSentAt, now) + SILENCE_MS - now, 0);
    return STALL_MS + Math.max(this.wireFreeAt - now, 0);
  }

  /** Whether a probe should go ahead of the next frame. */
  wantsProbe(now: number): boolean {
    return this.inFlight.length === 0 && (this.probedAt === undefined || now - (this.last?.time ?? 0) > PAUSE_MS);
  }

  sent(bytes: number, now: ClockReading): void {
    const work = this.last ? workBetween(this.last, now) : 0;
    if (this.last?.bytes) this.drawTime = mix(this.drawTime, Math.min(work, 40), 0.2);
    this.last = { time: now.time, idle: now.idle, bytes, work };
    if (this.inFlight.length < MAX_TRACKED) this.inFlight.push(this.last);
    this.firstSentAt = Math.min(this.firstSentAt, now.time);
    if (this.speedLimit < Infinity) this.limitLiftsAt = now.time + bytes / this.speedLimit;
    this.wireFreeAt = Math.max(this.wireFreeAt, now.time) + bytes / this.speed;
  }

  acknowledged(now: ClockReading): void {
    const sent = this.inFlight.shift();
    if (!sent) return;
    this.measureRoundTrip(sent, now);
    const earliest = Math.max(sent.time + this.roundTrip, this.answeredAt ?? 0);
    const arrival = this.arrivalOf(sent, earliest, now);
    if (sent.bytes >= MIN_TIMED_BYTES && this.probedAt !== undefined) this.measureSpeed(sent.bytes, arrival - earliest);
    this.answeredAt = arrival;

    const { speed } = this;
    this.wireFreeAt = arrival - this.roundTrip;
    for (const { time, bytes } of this.inFlight) this.wireFreeAt = Math.max(this.wireFreeAt, time) + bytes / speed;

    // A longer round trip looks just like a slower wire, and only a probe tells them apart.
    const isProbeDue = now.time - (this.probedAt ?? 0) > PROBE_INTERVAL_MS;
    if (isProbeDue && speed < 0.75 * this.peakSpeed) this.probedAt = undefined;
  }

  private measureRoundTrip(sent: Sent, now: ClockReading): void {
    const elapsed = now.time - sent.time;
    this.roundTrip = Math.min(this.roundTrip, elapsed);
    // If the program was at work, the answer may have been here long before it was read.
    if (sent.bytes > 0 || workBetween(sent, now) > 10 + elapsed / 10) return;
    this.roundTrip = elapsed;
    this.probedAt = now.time;
    this.peakSpeed = 0;
  }

  /**
   * An answer read right after drawing came at some point during it. The guess leans early, so that slow drawing
   * is never taken for a slow link. If it was too early, the next frame's time on the wire makes up for it.
   */
  private arrivalOf(sent: Sent, earliest: number, now: ClockReading): number {
    const last = this.last ?? sent;
    if (now.idle - last.idle >= 1) return now.time;
    const guess = earliest + (0.8 * sent.bytes) / Math.min(this.speed, 2 * FAST_LINK_SPEED);
    return clamp(guess, last.time - last.work, now.time);
  }

  private measureSpeed(bytes: number, timeOnWire: number): void {
    this.timedBytes = this.timedBytes * DECAY + bytes;
    this.timeOnWire = this.timeOnWire * DECAY + Math.max(timeOnWire, 0);
    this.peakSpeed = Math.max(this.peakSpeed, Math.min(this.speed, FAST_LINK_SPEED));
  }
}
