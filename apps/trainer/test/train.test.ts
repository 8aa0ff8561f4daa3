import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { beforeAll, describe, expect, test } from 'vitest';
import { repository } from '../../../tools/test-support.js';
import {
  corpus,
  expectOneLine,
  expectSuccess,
  honyaku,
  inFolder,
  linesOf,
  records,
  set,
  shell,
  small,
  write,
} from './support.js';

const brief = [...small, '--max-steps', '3'];
const modelIn = (out) => readFileSync(inFolder(out, 'model.safetensors'));
const metricsIn = (out) => readFileSync(inFolder(out, 'metrics.jsonl'), 'utf8').trim().split('\n').map(JSON.parse);
let plain;
beforeAll(() => void (plain = expectSuccess(honyaku(['train', ...corpus, ...brief, '--out', 'plain']))));

test('progress is plain lines on standard error, and metrics are JSON lines', () => {
  expect(plain.stdout).toBe('');
  expect(plain.stderr).toMatch(/holds out \d+ pairs[^]*loss [\d.]+ +[\d,]+ tokens\/s[^]*dev BLEU/);
  expect(plain.stderr).not.toContain('\x1b');
  expect(
    metricsIn('plain')
      .map(({ type }) => type)
      .join(),
  ).toBe('notice,start,step,step,step,validation,finish');
});

describe('the same model comes', () => {
  const expectSame = (result, out) => expect(expectSuccess(result) && modelIn(out).equals(modelIn('plain'))).toBe(true);

  test('from files with a BOM, CRLF, gzip and no last line end', () => {
    const source = write('odd.ja.gz', gzipSync(`\uFEFF${linesOf('source').replaceAll('\n', '\r\n')}`));
    const target = write('odd.en', linesOf('target').trimEnd());
    expectSame(honyaku(['train', '--source', source, '--target', target, ...brief, '--out', 'odd']), 'odd');
  });

  test('from pipes', () => {
    const script = 'HONYAKU_CACHE=other honyaku train --source <(cat train.ja) --target <(cat train.en) "$@"';
    expectSame(shell(script, [...brief, '--out', 'piped']), 'piped');
  });

  test('from one table, whose columns the flags choose', () => {
    const table = write('turned.txt', records.map(({ source, target }) => `${target} ||| ${source}\n`).join(''));
    const reading = ['--separator', '|||', '--columns', '2,1'];
    expectSame(honyaku(['train', '--data', table, ...reading, ...brief, '--out', 'table']), 'table');
  });

  test('from a YAML file of two corpora, whose paths start at its folder, under flags', () => {
    for (const [side, language] of Object.entries({ source: 'ja', target: 'en' })) {
      const lines = linesOf(side).split(/(?<=\n)/);
      write(`work/a.${language}`, lines.slice(0, 50).join(''));
      write(`work/b.${language}`, lines.slice(50).join(''));
    }
    const yaml = [
      'out: model',
      'data:',
      '  train:',
      '    - { source: a.ja, target: a.en }',
      '    - { source: b.ja, target: b.en }',
    ];
    write('work/run.yaml', `\uFEFF${[...yaml, 'training: { maxSteps: 900 }', 'techniques:'].join('\r\n')}`);
    expectSame(honyaku(['train', 'work/run.yaml', ...brief]), 'work/model');
  });
});

const startOf = (out) => metricsIn(out).find(({ type }) => type === 'start');

test('a weight repeats the training pairs, and holds out the same dev set with all its copies', () => {
  write('weighted.yaml', 'data: { train: [{ source: train.ja, target: train.en }] }');
  expectSuccess(honyaku(['train', 'weighted.yaml', ...set('data.train.0.weight=3'), ...brief, '--out', 'weighted']));
  expect(startOf('weighted')).toMatchObject({ pairs: 3 * startOf('plain').pairs, devPairs: startOf('plain').devPairs });
});

test("fine-tuning finds the sides by its model's languages, in files that flags put in place of the YAML file's", () => {
  const yaml = write('parent.yaml', 'data: { train: { source: train.ja, target: train.en } }');
  expectSuccess(honyaku(['train', yaml, '--languages', 'ja-en', ...brief, '--out', 'parent']));
  const lines = records.slice(0, 40).map(({ source, target }) => JSON.stringify({ de: '', en: target, ja: source }));
  const files = ['--data', write('three.jsonl', lines.join('\n')), '--dev', write('dev.csv', 'en,de,ja\nYes.,,はい。')];
  expectSuccess(honyaku(['train', yaml, ...files, '--from', 'parent', '--max-steps', '1', '--out', 'tuned']));
  expect(startOf('tuned')).toMatchObject({ pairs: 40, devPairs: 1 });
});

describe('a mistake gives one line, and starts nothing:', () => {
  const files = (source, target) => ['--source', source, '--target', target];
  const yaml = (name, text) => [write(`${name}.yaml`, text), ...corpus];
  test.each([
    ['a missing file', files('train.ja', 'absent.en'), /Cannot read absent.en: it does not exist/],
    ['unequal sides', files('train.ja', write('short.en', 'a\n')), /short.en has 1 line, so line 2 has no partner/],
    ['bad bytes', files(write('bad.ja', Buffer.from('610a61c10a', 'hex')), 'short.en'), /bad.ja, line 2: .* not UTF-8/],
    ['an empty corpus', files(write('empty', ''), 'empty'), /are empty/],
    ['a blank corpus', files(write('blank', '\n \n'), 'blank'), /No training pair has text/],
    ['a second source', [...corpus, ...corpus], /It takes one file/],
    ['no corpus', [], /--source: it is missing/],
    ['half a dev set', [...corpus, '--dev-source', 'train.ja'], /--dev-target: it is missing/],
    ['a misspelt flag', [...corpus, '--max-step', '3'], /Did you mean --max-steps/],
    ['a word for a number', [...corpus, '--max-steps', 'ten'], /--max-steps: .*expected number/],
    [
      'a misspelt key',
      yaml('misspelt', 'training: { max_steps: 3 }'),
      /misspelt.yaml: training: .*did you mean "maxSteps"/,
    ],
    ['a misplaced key', yaml('misplaced', 'dropout: 0.1'), /did you mean "training.dropout"/],
    ['broken YAML', yaml('broken', 'a: [1\nb: 2'), /broken.yaml is not valid YAML/],
    ['a technique with no plug-in', yaml('lone', 'techniques: { length: {} }'), /no plug-in is named "length"/],
    ['a missing plug-in', [...corpus, '--plugin', 'absent-plugin'], /Cannot load the plug-in absent-plugin/],
    ['a file that is no plug-in', [...corpus, '--plugin', write('none.mjs', 'export default 1')], /is not a plug-in/],
    ['a missing GPU', [...corpus, '--device', 'cuda'], /cuda cannot be used .*install/],
    ['a missing model to fine-tune', [...corpus, '--from', 'absent'], /absent does not exist/],
  ])('%s', (_, args, message) => {
    expectOneLine(honyaku(['train', ...args, '--out', 'never']), message);
    expect(existsSync(inFolder('never'))).toBe(false);
  });
});

describe('the example plug-in', () => {
  const example = (name) => join(repository, 'examples/length-plugin', name);

  test('passes its gradient check', () => {
    expect(expectSuccess(spawnSync(process.execPath, [example('check.js')], { encoding: 'utf8' })).stdout).toMatch(
      /are right/,
    );
  });

  test('trains from its YAML file, lowers its loss, and must be named again to translate', () => {
    expectSuccess(
      honyaku(['train', example('train.yaml'), ...corpus, ...small, '--max-steps', '60', '--out', 'example']),
    );
    const losses = metricsIn('example').flatMap(({ losses }) => losses?.length ?? []);
    const mean = (values) => values.reduce((a, b) => a + b) / values.length;
    expect(mean(losses.slice(-10))).toBeLessThan(mean(losses.slice(0, 3)));
    expectOneLine(honyaku(['translate', 'example'], 'はい。\n'), /uses the technique "length"; add its plug-in/);
    expectSuccess(honyaku(['translate', 'example', '--plugin', example('plugin.js')], 'はい。\n'));
  });

  test('loads by package name, and owns its options', () => {
    write('node_modules/my-plugin/package.json', '{ "type": "module", "exports": { "import": "./index.js" } }');
    write('node_modules/my-plugin/index.js', `export { default } from ${JSON.stringify(example('plugin.js'))};`);
    const args = ['train', ...corpus, '--plugin', 'my-plugin', ...set('techniques.length.wieght=1'), '--out', 'never'];
    expectOneLine(honyaku(args), /techniques.length: unknown key "wieght"; did you mean "weight"/);
  });
});

test('doctor names the versions, the threads and the devices', () => {
  expect(expectSuccess(honyaku(['doctor'])).stdout).toMatch(/Node[^]*ONNX Runtime +\d[^]*Threads +\d[^]*cpu .*passed/);
});
