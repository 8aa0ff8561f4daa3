// eslint-disable-next-line @typescript-eslint/triple-slash-reference -- the library's types leave this file out
/// <reference path="./crc32c.d.ts" />
import { appendFileSync, existsSync, mkdirSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { BinaryWriter, WireType } from '@bufbuild/protobuf/wire';
import crc32c from 'crc-32/crc32c.js';
import { scalarsOf, type TrainingEvent } from '../training/events.js';

/** TensorBoard reads the files that have "tfevents" in their names, in the order of the names. */
const fileName = (sitting: number) => `events.out.tfevents.${String(sitting).padStart(6, '0')}.honyaku`;
const FILE_NAME = /^events\.out\.tfevents\.(\d+)\.honyaku$/;

// Numbers from TensorBoard's event.proto and summary.proto.
const EVENT = { wallTime: 1, step: 2, fileVersion: 3, summary: 5, sessionLog: 7 };
const SUMMARY = { value: 1 };
const VALUE = { tag: 1, simpleValue: 2 };
const SESSION_LOG = { status: 1 };
const STARTED = 1;

function maskedChecksum(bytes: Uint8Array): Buffer {
  const sum = crc32c.buf(bytes);
  const masked = Buffer.alloc(4);
  masked.writeUInt32LE((((sum >>> 15) | (sum << 17)) + 0xa282ead8) >>> 0);
  return masked;
}

/** An event as a TFRecord. `fill` writes the content of the given field. */
function record(step: number, field: number, fill: (writer: BinaryWriter) => void): Buffer {
  const writer = new BinaryWriter();
  writer.tag(EVENT.wallTime, WireType.Bit64).double(Date.now() / 1000);
  writer.tag(EVENT.step, WireType.Varint).int64(step);
  fill(writer.tag(field, WireType.LengthDelimited));
  const event = writer.finish();
  const length = Buffer.alloc(8);
  length.writeUInt32LE(event.length);
  return Buffer.concat([length, maskedChecksum(length), event, maskedChecksum(event)]);
}

function writeSummary(writer: BinaryWriter, scalars: [string, number][]): void {
  writer.fork();
  for (const [tag, value] of scalars) {
    writer.tag(SUMMARY.value, WireType.LengthDelimited).fork();
    writer.tag(VALUE.tag, WireType.LengthDelimited).string(tag);
    writer.tag(VALUE.simpleValue, WireType.Bit32).float(Math.fround(value)).join();
  }
  writer.join();
}

/**
 * A run's event files. None is ever cut or reopened, since TensorBoard may be part way through it and a kill may have
 * torn its end. Each sitting has its own, which begins by telling TensorBoard to forget the steps to be taken again.
 */
export class EventFiles {
  private path = '';

  constructor(private readonly folder: string) {}

  write(event: TrainingEvent): void {
    if (event.type === 'start') this.begin(event.step);
    if (event.type !== 'step' && event.type !== 'validation') return;
    // Users clear old logs, which must not end a run.
    if (!existsSync(this.path)) this.begin(Math.max(0, event.step - 1));
    const summary = record(event.step, EVENT.summary, (writer) => writeSummary(writer, scalarsOf(event)));
    appendFileSync(this.path, summary);
  }

  private begin(stepsTaken: number): void {
    mkdirSync(this.folder, { recursive: true });
    const earlier = readdirSync(this.folder).flatMap((name) => FILE_NAME.exec(name)?.[1] ?? []);
    this.path = join(this.folder, fileName(Math.max(0, ...earlier.map(Number)) + 1));
    // With no checkpoint to go on from, they may be those of a run with other settings.
    if (stepsTaken === 0) for (const sitting of earlier) rmSync(join(this.folder, fileName(Number(sitting))));
    const version = record(0, EVENT.fileVersion, (writer) => writer.string('brain.Event:2'));
    const restart = record(stepsTaken + 1, EVENT.sessionLog, (writer) =>
      writer.fork().tag(SESSION_LOG.status, WireType.Varint).int32(STARTED).join(),
    );
    appendFileSync(this.path, Buffer.concat([version, restart]));
  }
}
