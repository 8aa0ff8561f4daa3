import { HonyakuError } from '@honyaku/common';
import type { Segmentation } from '@honyaku/subword';

// The numbers of the fields that matter here, from SentencePiece's sentencepiece_model.proto.
const MODEL = { pieces: 1, trainer: 2, normaliser: 3, denormaliser: 5 };
const PIECE = { text: 1, score: 2, type: 3 };
const TRAINER = { type: 3, spaceAsSuffix: 24, byteFallback: 35 };
const NORMALISER = { rules: 2, addsSpace: 3, squeezesSpaces: 4, escapesSpaces: 5 };
const [NORMAL, USER_DEFINED] = [1, 4];
const UNIGRAM = 1;

/** A message's values, by field number. */
type Message = Record<number, (number | Uint8Array)[] | undefined>;

async function messageReader() {
  const { BinaryReader, WireType } = await import('@bufbuild/protobuf/wire');
  return (bytes: unknown = new Uint8Array()): Message => {
    const reader = new BinaryReader(bytes as Uint8Array);
    const message: Message = {};
    while (reader.pos < reader.len) {
      const [field, type] = reader.tag();
      const values = (message[field] ??= []);
      if (type === WireType.Varint) values.push(Number(reader.int64()));
      else if (type === WireType.Bit32) values.push(reader.float());
      else if (type === WireType.LengthDelimited) values.push(reader.bytes());
      else reader.skip(type, field);
    }
    return message;
  };
}

const bytesOf = (message: Message, field: number) => Buffer.from((message[field]?.[0] ?? []) as Uint8Array);
const numberOf = (message: Message, field: number, fallback: number) => Number(message[field]?.[0] ?? fallback);

/** Reads a `.spm` file. */
export async function readSegmentation(file: Buffer, path: string): Promise<Segmentation> {
  const read = await messageReader();
  const parse = () => {
    const model = read(file);
    const [trainer, normaliser, denormaliser] = [MODEL.trainer, MODEL.normaliser, MODEL.denormaliser].map((field) =>
      read(model[field]?.[0]),
    );
    const pieces = model[MODEL.pieces]!.map(read);
    const ofType = (type: number) => pieces.filter((piece) => numberOf(piece, PIECE.type, NORMAL) === type);
    const textOf = (piece: Message) => bytesOf(piece, PIECE.text).toString();
    const learned = ofType(NORMAL).map((piece) => [textOf(piece), numberOf(piece, PIECE.score, 0)] as const);
    const symbols = ofType(USER_DEFINED).map(textOf);
    const isUsual =
      numberOf(trainer, TRAINER.type, UNIGRAM) === UNIGRAM &&
      !numberOf(trainer, TRAINER.spaceAsSuffix, 0) &&
      numberOf(normaliser, NORMALISER.escapesSpaces, 1) &&
      bytesOf(denormaliser, NORMALISER.rules).length === 0;
    if (!isUsual) {
      const cure = "import a model with SentencePiece's default kind, as OPUS-MT's are";
      throw new HonyakuError('model', `${path} is not a unigram model with the usual spaces and decoding; ${cure}.`);
    }
    return {
      // A symbol that was defined wins over any other way to cut it.
      scores: [...learned, ...symbols.map((symbol) => [symbol, 0] as const)],
      symbols,
      rules: bytesOf(normaliser, NORMALISER.rules).toString('base64'),
      addsSpace: Boolean(numberOf(normaliser, NORMALISER.addsSpace, 1)),
      squeezesSpaces: Boolean(numberOf(normaliser, NORMALISER.squeezesSpaces, 1)),
      byteFallback: Boolean(numberOf(trainer, TRAINER.byteFallback, 0)),
    };
  };
  try {
    return parse();
  } catch (cause) {
    if (cause instanceof HonyakuError) throw cause;
    throw new HonyakuError('model', `${path} is damaged or not a SentencePiece model; download it again.`, { cause });
  }
}
