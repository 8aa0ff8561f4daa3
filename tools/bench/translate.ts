import { join } from 'node:path';
import { corpusBleu } from '@honyaku/bleu';
import { readLines } from '@honyaku/common/lines';
import { ModelTranslator } from '@honyaku/core-transformer';
import { tanakaFiles } from './corpora.js';
import { isChosen, median, type Benchmark } from './table.js';
import { firstLine, longPipe } from './translate-command.js';
import { prepareModel, type Prepared } from './translate-models.js';
import { describeSettings, Peer } from './translate-peer.js';

/** The tokens in and out, unless they are the trained model's own, and the sentences in each kind of job. */
const sizes = {
  tiny: { short: { tokens: undefined, file: 2000, single: 200 }, long: { tokens: 48, file: 256, single: 24 } },
  base: { short: { tokens: 16, file: 64, single: 3 }, long: { tokens: 48, file: 32, single: 1 } },
  'base-shallow': { short: { tokens: 16, file: 128, single: 8 } },
};
const modes = ['fp32', 'int8', 'fastest'] as const;
const ROUNDS = 3;

const cells = Object.entries(sizes).flatMap(([preset, lengths]) =>
  modes
    .filter((mode) => mode === 'fastest' || !preset.endsWith('shallow'))
    .flatMap((mode) =>
      Object.entries(lengths).flatMap(([length, size]) =>
        [1, 4].flatMap((beam) =>
          (['file', 'single'] as const).map((job) => {
            const name = `${preset}, ${mode}, ${length}, beam ${beam}, ${job}`;
            return {
              name,
              preset: preset as keyof typeof sizes,
              mode,
              beam,
              job,
              tokens: size.tokens,
              count: size[job],
            };
          }),
        ),
      ),
    ),
);

/** Real lines, or real text cut into lines of so many tokens. */
function sentences({ model, lines }: Prepared, count: number, tokens?: number): string[] {
  if (tokens === undefined) return Array.from({ length: count }, (_, index) => lines[index % lines.length]);
  const tokenizer = model.network.tokenizers.source;
  const ids = tokenizer.encode(Array(4).fill(lines).flat().join(' '));
  return Array.from({ length: count }, (_, index) =>
    tokenizer.decode(ids.slice(index * tokens, (index + 1) * tokens)).trim(),
  );
}

/** On the trained model's test set, with which its file starts. */
async function quality(ours: string[], theirs: string[]) {
  const references = await readLines(tanakaFiles('test').target);
  const bleu = (texts: string[]) =>
    corpusBleu(texts.slice(0, references.length), [references], { onWarning: () => {} }).score.toFixed(2);
  return { 'our BLEU': bleu(ours), 'peer BLEU': bleu(theirs) };
}

async function measure({ mode, beam, job, tokens, count }: (typeof cells)[number], prepared: Prepared, peer: Peer) {
  const lines = sentences(prepared, count, tokens);
  const groups = job === 'file' ? [lines] : lines.map((line) => [line]);
  const shortlist = mode === 'fastest' ? prepared.folder : undefined;
  const translator = new ModelTranslator(prepared.model, {
    beam,
    minLength: tokens,
    maxLength: tokens,
    int8: mode !== 'fp32',
    shortlist,
  });
  // At its limit Honyaku takes one more step, to score the end token, so the peer gets as many steps.
  const limits = tokens && { min_decoding_length: tokens + 1, max_decoding_length: tokens + 1 };
  const peerJob = { groups, options: { beam_size: beam, use_vmap: mode === 'fastest', ...limits } };
  const runOurs = async () => {
    const [began, texts] = [performance.now(), [] as string[]];
    for (const group of groups) texts.push(...(await translator.translate(group)).map(({ text }) => text));
    return { seconds: (performance.now() - began) / 1000, texts };
  };

  // Both sides are timed loaded and warm.
  const settings = await peer.tune(peerJob);
  for (let warmed = 0; warmed < 2;) warmed += (await runOurs()).seconds;
  const rounds = [];
  while (rounds.length < ROUNDS) rounds.push({ ours: await runOurs(), theirs: await peer.run(peerJob, settings) });
  await translator.dispose();
  const { ours, theirs } = rounds[0];
  return {
    ratio: median(rounds.map(({ ours, theirs }) => theirs.seconds / ours.seconds)),
    'our sentences/s': count / median(rounds.map(({ ours }) => ours.seconds)),
    'peer sentences/s': count / median(rounds.map(({ theirs }) => theirs.seconds)),
    'peer settings': describeSettings(settings),
    ...(!tokens && job === 'file' && (await quality(ours.texts, theirs.texts))),
  };
}

/** The same weights and lines in Honyaku, with its default execution, and in CTranslate2, tuned for each case. */
export const benchmark: Benchmark = async function* (filter, folder) {
  const chosen = cells.filter(({ name }) => isChosen(name, filter));
  for (const preset of new Set(chosen.map((cell) => cell.preset))) {
    const prepared = await prepareModel(preset, join(folder, preset));
    for (const mode of modes) {
      const own = chosen.filter((cell) => cell.preset === preset && cell.mode === mode);
      if (own.length === 0) continue;
      const peer = new Peer(prepared.folder, mode === 'fp32' ? 'float32' : 'int8');
      for (const cell of own) yield { case: cell.name, peer: 'CTranslate2', ...(await measure(cell, prepared, peer)) };
      peer.dispose();
    }
  }
  for (const [name, run] of Object.entries({ 'command, first line': firstLine, 'command, memory': longPipe })) {
    if (isChosen(name, filter)) yield await run(name, join(folder, 'small'));
  }
};
