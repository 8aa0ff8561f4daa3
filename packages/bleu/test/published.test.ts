import { existsSync, readFileSync } from 'node:fs';
import { corpusBleu, corpusChrf, corpusTer, toStreams } from '@honyaku/bleu';
import { readLines } from '@honyaku/common/lines';
import { describe, expect, it } from 'vitest';
import { dataFile, hasData, hasPython } from '../../../tools/test-support.js';
import { expectSameAsSacrebleu, wmt, wmtSystems } from './support.js';

/** Each line ends in its sentence's id, in brackets. The files are not UTF-8. */
function tercomSample() {
  const read = (name: string) =>
    [...readFileSync(dataFile(`tercom/${name}`), 'latin1').matchAll(/^(.*)\((\S+)\)\s*$/gm)].map(([, text, id]) => ({
      text,
      id,
    }));
  const [hypotheses, references] = [read('hyp.txt'), read('ref.txt')];
  const bySentence = hypotheses.map(({ id }) => references.filter((row) => row.id === id).map(({ text }) => text));
  return { hypotheses: hypotheses.map(({ text }) => text), references: toStreams(bySentence) };
}

describe.runIf(hasData())('published scores', () => {
  it("equal WMT22's official BLEU and chrF", async () => {
    const rows = (await readLines(dataFile('wmt22/official-scores.tsv'))).slice(1).map((line) => line.split('\t'));
    const differences = [];
    for (const [pair, system, , , column, official] of rows) {
      const target = pair.slice(-2);
      if (!existsSync(dataFile(`wmt22/${pair}.hyp.${system}.${target}.gz`))) continue;
      const [metric, which] = column.split('-');
      const names = which !== 'all' ? [which] : pair === 'de-en' ? ['A', 'B'] : ['A'];
      const references = await Promise.all(names.map((name) => wmt(`${pair}.ref.${name}.${target}`)));
      const hypotheses = await wmt(`${pair}.hyp.${system}.${target}`);
      // WMT22 scored Japanese by characters.
      const tokenize = target === 'ja' ? 'char' : '13a';
      const { score } =
        metric === 'bleu' ? corpusBleu(hypotheses, references, { tokenize }) : corpusChrf(hypotheses, references);
      differences.push({ pair, system, column, by: Math.abs(score - Number(official)) });
    }
    expect(differences).toHaveLength(126);
    expect(differences.filter(({ by }) => !(by < 1e-10))).toEqual([]);
  });

  it("equal tercom's TER on its sample", async () => {
    const { hypotheses, references } = tercomSample();
    const report = (await readLines(dataFile('tercom/out.txt'))).join('\n');
    const [, rate, edits, referenceLength] = /Total TER: (\S+) \((\S+)\/(\S+)\)/.exec(report)!.map(Number);
    const result = corpusTer(hypotheses, references, { tercomDistance: true });
    expect(result).toMatchObject({ edits, referenceLength, score: 100 * rate });
    // The default is sacreBLEU's limit, which lets one long sentence make a shift that tercom does not.
    expect(corpusTer(hypotheses, references)).toMatchObject({ edits: edits - 1, referenceLength });
  });

  it.runIf(hasPython())("equal sacreBLEU's TER on that sample by default", () => {
    expectSameAsSacrebleu([{ metric: 'ter', options: {}, ...tercomSample() }]);
  });

  it.runIf(hasPython())("equal sacreBLEU's BLEU with ja-mecab on every WMT22 system", async () => {
    const references = [await wmt('en-ja.ref.A.ja')];
    const systems = await Promise.all(wmtSystems('en-ja').map(wmt));
    expectSameAsSacrebleu(
      systems.map((hypotheses) => ({ metric: 'bleu', options: { tokenize: 'ja-mecab' }, hypotheses, references })),
    );
  });

  // sacreBLEU needs minutes for every line, so by default each system gives a different share of its lines.
  // Japanese by characters is slower still, and gives a quarter as many.
  const stride = process.env.HONYAKU_EVERY_LINE ? 1 : 16;
  it.runIf(hasPython()).each([
    ['ja-en', ['A.en'], {}, stride],
    ['de-en', ['A.en', 'B.en'], {}, stride],
    ['en-ja', ['A.ja'], {}, stride],
    ['en-ja', ['A.ja'], { normalized: true, asianSupport: true }, 4 * stride],
  ])(
    "equal sacreBLEU's TER on WMT22 %s against %j with %j",
    async (pair, referenceNames, options, step) => {
      const references = await Promise.all(referenceNames.map((name) => wmt(`${pair}.ref.${name}`)));
      const systems = await Promise.all(wmtSystems(pair).map(wmt));
      const jobs = systems.map((hypotheses, s) => {
        const share = (lines: string[]) => lines.filter((_, i) => (i + s) % step === 0);
        return { metric: 'ter', options, hypotheses: share(hypotheses), references: references.map(share) };
      });
      expectSameAsSacrebleu(jobs);
    },
    900_000,
  );
});
