import type { ParsedWord } from '@honyaku/corpus';
import syncSyntax from '@honyaku/syncsyntax';
import { corpora } from './corpora.js';
import { isChosen, type Benchmark } from './table.js';
import { BATCHES, ratios, recordsOf, secondsOf, trainingOn, translating, withTechnique } from './techniques-runners.js';
import { prepareCase } from './train-case.js';

const VOCABULARIES = { tanaka: 4000, kyoto: 8000 };
const METHODS = ['dependency', 'synchronous'];

/** The cost depends only on the number of words, so each hangs from the one before. Unspaced ones have two characters. */
const chainOver = (text: string): ParsedWord[] =>
  [...text.matchAll(/[!-~]+|\S{1,2}/gu)].map(({ 0: word, index }, place) => ({
    start: index,
    end: index + word.length,
    head: place - 1,
  }));

/** Steps and sentences a second with heads that parse, as a share of the plain model's. */
export const syntaxCases: Benchmark = async function* (filter) {
  for (const corpus of ['tanaka', 'kyoto'] as const) {
    const nameOf = (method: string) => `syntax, training ${method} on ${corpus}`;
    const methods = METHODS.filter((method) => isChosen(nameOf(method), filter));
    const translate = `syntax, translating on ${corpus}`;
    if (methods.length === 0 && !isChosen(translate, filter)) continue;
    const records = (await corpora[corpus]()).slice(0, 15_000);
    const plain = prepareCase(records, 'tiny', VOCABULARIES[corpus], BATCHES);
    const using = (method: string) => withTechnique(plain, { technique: syncSyntax, options: { method } });

    if (methods.length > 0) {
      const parsed = recordsOf(plain).map((pair) => ({
        ...pair,
        fields: { sourceTree: chainOver(pair.source), targetTree: chainOver(pair.target) },
      }));
      const runners = [];
      for (const model of [plain, ...methods.map(using)]) runners.push(await trainingOn(model, parsed));
      const [theirs, ...ours] = await secondsOf(runners);
      for (const [i, method] of methods.entries()) yield { case: nameOf(method), ...ratios(theirs, ours[i]) };
    }
    // The two methods translate with the same network.
    if (isChosen(translate, filter)) {
      const [theirs, own] = await secondsOf([translating(plain, records), translating(using('synchronous'), records)]);
      yield { case: translate, ...ratios(theirs, own) };
    }
  }
};
