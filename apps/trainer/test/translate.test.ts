import { beforeAll, expect, test, vi } from 'vitest';
import { corpus, expectOneLine, expectSuccess, honyaku, records, shell, small, start, write } from './support.js';

const [first, second] = records.map(({ source }) => source);
const translate = (input, ...args) => expectSuccess(honyaku(['translate', 'model', ...args], input));
const linesOut = (...args) =>
  translate(...args)
    .stdout.split('\n')
    .slice(0, -1);

beforeAll(() => void expectSuccess(honyaku(['train', ...corpus, ...small, '--max-steps', '200', '--out', 'model'])));

test('N lines in give N lines out, in order', () => {
  const [a, b] = linesOut(`${first}\n${second}`);
  expect(a).not.toBe(b);
  const input = `\uFEFF${second}\r\n\n \nx\ry\u2028z\u0085\0\n${first}\n\n`;
  expect(linesOut('', '--input', write('mixed.txt', input))).toEqual([b, '', '', expect.stringMatching(/./), a, '']);
  expect(translate('').stdout).toBe('');
});

test('a pipe gets each answer before it sends the next line', async () => {
  const { child, output, ended } = start(['translate', 'model']);
  for (const count of [1, 2]) {
    child.stdin.write(`${first}\n`);
    await vi.waitUntil(() => output.stdout.split('\n').length > count, { timeout: 60_000 });
  }
  child.stdin.end();
  expect(await ended).toBe(0);
});

test('a reader that leaves early is no error', () => {
  const { stdout, stderr } = shell('yes "" | honyaku translate model | head -2');
  expect([stdout, stderr]).toEqual(['\n\n', '']);
});

test('an n-best list is one JSON line for each input, or the list of Moses', () => {
  const [{ text, score, alternatives }, blank] = linesOut(`${first}\n\n`, '--nbest', '3').map(JSON.parse);
  expect([alternatives.length, blank.text]).toEqual([2, '']);
  const list = linesOut(`${first}\n`, '--nbest', '3', '--format', 'text');
  expect([list.length, list[0]]).toEqual([3, `0 ||| ${text} ||| ${score}`]);
});

test('sampling follows its seed, and a cut translation is reported by line', () => {
  const input = `\n${first}\n${second}\n`;
  expect(linesOut(input, '--sample')).not.toEqual(linesOut(input, '--sample', '--seed', '2'));
  expect(translate(input, '--max-length', '1').stderr).toMatch(/^honyaku: line 2: .*length limit/);
});

test('shards join into the whole, n-best lists too', () => {
  const input = [
    '--input',
    write('five.ja', `${first}\n\n${second}\n${first}\n${second}`),
    '--nbest',
    '2',
    '--format',
    'text',
  ];
  const shards = ['1/2', '2/2'].map((shard) => translate('', ...input, '--shard', shard).stdout);
  expect(shards.join('')).toBe(translate('', ...input).stdout);
  expect(shards[1]).toMatch(/^2 \|\|\| /);
  expect(translate('', ...input, '--shard', '1/9').stdout).toBe('');
});

test('an ensemble, in workers, with int8 and a shortlist', () => {
  expectSuccess(honyaku(['shortlist', 'model', ...corpus]));
  const input = `${first}\n\n${second}\n`;
  const scored = (...args) => linesOut(input, '--format', 'jsonl', ...args);
  const fastest = scored('--int8', '--shortlist');
  expect(scored('model', '--int8', '--shortlist', '--workers', '2')).toEqual(fastest);
  for (const flag of ['--int8', '--shortlist']) expect(scored(flag)).not.toEqual(fastest);
});

test('a reader that leaves while workers are busy is no error', () => {
  const script = `yes "${first}" | honyaku translate model --workers 2 | head -20 | wc -l; exit \${PIPESTATUS[1]}`;
  expect(shell(script)).toMatchObject({ status: 0, stdout: '20\n', stderr: '' });
});

test('its output can be scored', () => {
  const { stdout } = expectSuccess(shell('honyaku translate model -i train.ja --beam 1 | honyaku score train.en -b'));
  expect(Number(stdout)).toBeGreaterThan(1);
});

test.each([
  [['absent'], /absent does not exist/],
  [['model', '-i', 'absent.ja'], /Cannot read absent.ja/],
  [
    ['model', '-i', write('late.ja', Buffer.concat([Buffer.alloc(200_000, '\n'), Buffer.of(0xc1)]))],
    /line 200001: .*not UTF-8/,
  ],
  [['model', '--beam', '0'], /--beam: too small/],
  [['model', '--beam', '2', '--sample'], /--beam: sampling has no beam/],
  [['model', '--shard', '0/2'], /--shard: write it as i\/n/],
  [['model', '--shard', '1/2'], /--shard must count the lines/],
  [['model', '--min-length', '3', '--max-length', '2'], /--min-length: it is more than/],
  [['model', '--workers', '2', '--eager'], /Workers run only compiled graphs/],
  [['model', '--format', 'xml'], /--format: invalid option/],
  [['model', '--direction', 'en-de'], /no direction "en-de"/],
])('%j gives one line', (args, message) => {
  expectOneLine(honyaku(['translate', ...args], `${first}\n`), message);
});
