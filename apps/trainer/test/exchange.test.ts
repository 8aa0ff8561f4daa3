import { execFileSync } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { askOracle, hasPython, repository } from '../../../tools/test-support.js';
import { corpus, expectOneLine, expectSuccess, honyaku, inFolder, records, set, small } from './support.js';

const sentences = [records[0].source, 'はい', records[5].source];

function expectExampleToAgree(model) {
  expectSuccess(honyaku(['export', model, '--out', `${model}-onnx`]));
  const example = [join(repository, 'examples/onnx/translate.js'), inFolder(`${model}-onnx`), ...sentences];
  const { stdout } = expectSuccess(
    honyaku(['translate', model, '--beam', '1', '--max-length', '200'], sentences.join('\n')),
  );
  expect(execFileSync(process.execPath, example, { encoding: 'utf8' })).toBe(stdout);
}

test('the ONNX example translates as the command does', () => {
  const options = ['--max-steps', '60', '--learning-rate', '0.03', ...set('preparation.source=[nfkc]')];
  expectSuccess(honyaku(['train', ...corpus, ...small, ...options, '--out', 'trained']));
  expectExampleToAgree('trained');
  expectOneLine(honyaku(['export', 'trained', '--out', 'trained']), /already holds/);
}, 120_000);

test('a folder that is not a Marian model is refused in one line', () => {
  expectOneLine(honyaku(['import', '.', '--out', 'nothing']), /has no config.json; name a whole Marian model/);
});

test.runIf(hasPython())(
  'an imported model translates',
  () => {
    mkdirSync(inFolder('scratch'));
    const config = { activation_function: 'swish', scale_embedding: true };
    const model = {
      folder: inFolder('marian'),
      config,
      format: 'zip',
      dtype: 'float32',
      pairs: [],
      languageTokens: ['>>eng<<'],
    };
    const [source, target] = ['source', 'target'].map((side) => records.map((record) => record[side]));
    askOracle('transformers_marian.py', { scratch: inFolder('scratch'), source, target, models: [model] });
    expect(expectSuccess(honyaku(['import', 'marian', '--out', 'imported'])).stderr).toMatch(
      /Imported [\d,]+ parameters.*\n.*>>eng<</,
    );
    expect(expectSuccess(honyaku(['translate', 'imported'], '>>eng<< はい\n\n')).stdout).toMatch(/^.+\n\n$/);
  },
  120_000,
);
