import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { gzipSync } from 'node:zlib';
import { afterAll, describe, expect, it } from 'vitest';
import { hasPython, python } from '../../../tools/test-support.js';

const bin = fileURLToPath(new URL('../bin/honyaku-bleu.js', import.meta.url));
const folder = mkdtempSync(join(tmpdir(), 'honyaku-bleu-'));
afterAll(() => rmSync(folder, { recursive: true }));

const ref = ['The cat sat on the mat.', 'It is raining in Kyoto, again.', 'We sold 3,000 units (net).', 'Thanks'];
const ref2 = ['A cat was sitting on the mat.', 'Rain falls on Kyoto again.', 'We sold 3,000 units.', 'Thank you'];
const hyp = ['the cat sat on a mat.', 'In Kyoto, it is raining again.', 'We sold 3,000 units (net).', 'Thanks'];
const rival = ['The cat is on the mat.', 'It is raining in Kyoto.', '', 'Many thanks'];
const text = (lines: string[]) => lines.join('\n') + '\n';
const columns = (left: string[], right: string[]) => text(left.map((line, i) => `${line}\t${right[i]}`));
const files = {
  ref: text(ref),
  ref2: text(ref2),
  hyp: text(hyp),
  rival: text(rival),
  tabbed: columns(ref, ref2),
  'ref.ja': '猫がマットの上に座った。\n京都はまた雨です。\n',
  'hyp.ja': '猫が敷物の上に座った。\n京都ではまた雨です。\n',
  windows: '\ufeff' + hyp.join('\r\n'),
  'hyp.gz': gzipSync(text(hyp)),
  oddBreaks: text(hyp).replace('cat sat on', 'cat\rsat\u2028on'),
  classicMac: hyp.join('\r'),
  latin1: Buffer.from('a\ncaf\xe9\n', 'latin1'),
  decomposed: '猫が敷物の上に座った。\n京都ではまた雨です。\n'.normalize('NFD'),
  coloured: text(hyp.with(1, '\x1b[32mIt rains.\x1b[0m')),
  utf16: Buffer.from(hyp.join('\n'), 'utf16le'),
  empty: '',
  blank: '\n \n',
  short: text(hyp.slice(1)),
  padded: text(hyp) + '\n',
  interleaved: text(ref.flatMap((line, i) => [line, ref2[i]])),
  tokenised: 'a b c .\n'.repeat(20_000),
  '[a]_50%&{b}\\"#$~^--': text(rival),
};
for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content);

function run(program: string[], flags: string, input = '', env = {}) {
  const options = { cwd: folder, input, encoding: 'utf8', env: { ...process.env, ...env } } as const;
  return spawnSync(program[0], [...program.slice(1), ...flags.split(' ')], options);
}
const score = (flags: string, input?: string, env?: object) => run([process.execPath, bin], flags, input, env);

describe.runIf(hasPython())("prints sacreBLEU's very output for", () => {
  // Only the version, and the prose between a paired test's table and its signatures, are our own.
  const comparable = (output: string) =>
    output.replace(/(version|\|v)(:|": ")[\w.-]+/g, '$1$2').replace(/╛[^]*Metric signatures/, '');

  it.each<[string, string?, object?]>([
    ['ref -i hyp'],
    ['ref', text(hyp)],
    ['ref -i ref -m bleu ter -w 0'],
    ['ref ref2 -i hyp -m ter chrf bleu -f text -w 4'],
    ['ref -i hyp -m bleu chrf ter -f text --short'],
    ['tabbed --num-refs 2 -i hyp -lc -tok intl'],
    ['ref -i hyp -b'],
    ['ref -i hyp -b -m chrf bleu -w3'],
    ['ref -i hyp --score-only --metric chrf ter --format=text'],
    ['ref -i rival -sl -s floor -sv 0.2'],
    ['ref ref2 -i rival -sl -b -m ter'],
    ['ref -i rival -s add-k --tokenize char'],
    ['ref -i hyp -m chrf -cw 2 -cc 4 --chrf-beta 1 --chrf-whitespace --chrf-lowercase --chrf-eps-smoothing'],
    ['ref -i hyp -m ter --ter-case-sensitive --ter-normalized --ter-no-punct --ter-asian-support'],
    ['ref.ja -i hyp.ja -l en-ja'],
    ['ref.ja -i hyp.ja -l en-zh'],
    ['ref -i hyp --confidence -m bleu chrf'],
    ['ref -i hyp -ci -cin 200', '', { SACREBLEU_SEED: '7', SACREBLEU_FORMAT: 'text' }],
    ['ref -i hyp rival -m bleu chrf'],
    ['ref -f text -m bleu ter', columns(hyp, ref2)],
    ['ref -i hyp hyp rival ref2 --paired-bs --paired-bs-n 300 -f text -m bleu chrf'],
  ])('%s', (flags, input, env) => {
    const expected = run([python, '-m', 'sacrebleu'], flags, input, env);
    const actual = score(flags, input, env);
    expect([expected.status, actual.status, actual.stderr]).toEqual([0, 0, '']);
    expect(comparable(actual.stdout)).toBe(comparable(expected.stdout));
  });

  it.each(['--paired-bs', '--paired-ar'])('the keys of %s in JSON', (test) => {
    const flags = `ref -i hyp rival ${test}`;
    const shape = (json: string) => json.replace(/\d[\d.e-]*/g, '0');
    expect(shape(score(flags).stdout)).toBe(shape(run([python, '-m', 'sacrebleu'], flags).stdout));
  });
});

describe('the command', () => {
  it.each(['windows', 'hyp.gz', 'oddBreaks'])("gives the clean file's result for %s", (name) => {
    expect(score(`ref -i ${name} -w 9`)).toMatchObject({ status: 0, stdout: score('ref -i hyp -w 9').stdout });
  });

  it('gives p = 1 to a system against itself', () => {
    for (const flags of ['ref -i hyp hyp.gz --paired-bs', 'ref -i hyp hyp --paired-ar']) {
      expect(JSON.parse(score(flags).stdout)[1].BLEU.p_value).toBe(1);
    }
  });

  it('picks ja-mecab for BLEU and RIBES from the language pair', () => {
    const results = JSON.parse(score('ref.ja -i hyp.ja -l en-ja -m ribes bleu --ribes-alpha 0.5').stdout);
    expect(results).toMatchObject([
      { name: 'BLEU', tok: 'ja-mecab-0.996-IPA' },
      { name: 'RIBES', tok: 'ja-mecab-0.996-IPA', alpha: '0.5' },
    ]);
  });

  it('measures a shift as sacreBLEU does, or on request as tercom does', () => {
    // The last word belongs 45 words back, at the 41st word of the hypothesis and the 21st of the reference.
    const words = (stem: string, length: number) => Array.from({ length }, (_, i) => stem + i).join(' ');
    writeFileSync(join(folder, 'far'), `${words('a', 20)} moved ${words('b', 45)}`);
    const hypothesis = `${words('extra', 20)} ${words('a', 20)} ${words('b', 45)} moved`;
    const ter = (flags: string) => JSON.parse(score(`far -m ter -w 9 ${flags}`, hypothesis).stdout);
    expect(ter('-q').score).toBeCloseTo((100 * 22) / 66, 8);
    expect(ter('--ter-tercom-distance')).toMatchObject({ score: expect.closeTo((100 * 21) / 66, 8), dist: 'tercom' });
  });

  it('takes a seed', () => {
    expect(score('ref -i hyp -ci --seed 7').stdout).toBe(score('ref -i hyp -ci', '', { SACREBLEU_SEED: '7' }).stdout);
  });

  it('reads an empty last column as an empty translation', () => {
    const scores = (output: string) => JSON.parse(output).map(({ BLEU }: any) => BLEU);
    expect(scores(score('ref', columns(hyp, rival)).stdout)).toEqual(scores(score('ref -i hyp rival').stdout));
  });

  it('keeps a file name as text in LaTeX and JSON', () => {
    const name = Object.keys(files).at(-1);
    expect(JSON.parse(score(`ref -i hyp ${name}`).stdout)[1].system).toBe(name);
    const [table, notes] = score(`ref -i hyp ${name} -f latex -pbs -sh`).stdout.split('\\end{tabular}');
    expect(table).toContain(
      String.raw`{[}a]\_50\%\&\{b\}\textbackslash{}"\#\$\textasciitilde{}\textasciicircum{}-{}- &`,
    );
    expect(table).toContain(String.raw`BLEU ($\mu$ $\pm$ 95\% CI)`);
    expect(notes.split('\n').filter((line) => !/^(%|$)/.test(line))).toEqual([]);
  });

  it.each([
    ['ref.ja -i hyp.ja', /unspaced Japanese.*ja-mecab/],
    ['ref.ja -i hyp.ja -l en-ja -m ter', /TER means little/],
    ['ref -i hyp -m chrf -lc', /--lowercase has no effect.*--chrf-lowercase/],
    ['ref -i hyp -cw 2', /--chrf-word-order has no effect without -m chrf/],
    ['ref -i hyp -sl -f json', /--format has no effect with --sentence-level/],
    ['tabbed -i hyp', /add --num-refs/],
    ['ref rival -i hyp', /rival, line 3: a blank reference/],
    ['ref.ja -i decomposed -l en-ja', /decomposed has decomposed characters.*NFC/],
    ['ref -i coloured', /coloured, line 2: .*colour code/],
    ['ref -i utf16', /utf16, line 1: a NUL.*UTF-8/],
    ['tokenised -i tokenised', /looks tokenised.*--force/],
  ])('warns of %s, unless told to be quiet', (flags, warning) => {
    expect(score(flags)).toMatchObject({ status: 0, stderr: expect.stringMatching(warning) });
    expect(score(`${flags} -q`).stderr).toBe('');
  });

  it.each<[string, RegExp, string?]>([
    ['ref -i short', /short has 3 lines but ref has 4 lines/],
    ['ref short -i hyp', /short has 3 lines but ref has 4 lines/],
    ['ref -i padded', /remove the blank lines at the end of padded/],
    ['short short short short -i hyp', /look transposed/],
    ['interleaved -i hyp', /successive lines/],
    ['ref -i empty', /empty is empty/],
    ['empty -i hyp', /empty is empty/],
    ['ref', /standard input is empty/],
    ['blank -i blank', /only blank lines/],
    ['classicMac -i classicMac', /CR alone/],
    ['ref -i latin1', /latin1, line 2: .*not UTF-8/],
    ['ref -i missing', /missing: it does not exist/],
    ['ref', /standard input, line 2: .*fields is 2, not 1; .*use -i/, 'a\nb\tc\nd\ne\n'],
    ['ref -nr 2 -i hyp', /ref, line 1: .*fields is 1, not 2; check --num-refs/],
    ['ref', /standard input, line 5: it is blank/, columns(hyp, rival) + '\n'],
    ['ref ref2 -nr 2 -i hyp', /--num-refs splits one file/],
    ['-i hyp ref', /no reference file; name it first/],
    ['-m bleu ref -i hyp', /-m does not take "ref".*before it/],
    ['ref -i hyp hyp', /given to -i twice/],
    ['-t wmt22 -l ja-en', /-t is not supported: there are no built-in test sets/],
    ['ref -i hyp rival -pbs -j 2', /-j is not supported/],
    ['ref -i hyp --colour', /no option --colour/],
    ['ref -i hyp --chrf', /--chrf could be/],
    ['ref -i hyp -tok flores200', /-tok does not take "flores200"/],
    ['ref -i hyp -e shift_jis', /-e does not take "shift_jis"/],
    ['ref -i hyp -l en-ko', /ko-mecab, is not supported/],
    ['ref -i hyp -l ja', /two languages/],
    ['ref -i hyp -w', /-w needs a value/],
    ['ref -i hyp -w two', /-w needs a number/],
    ['ref -i hyp -w -1', /--width must be/],
    ['ref -i hyp --lowercase=no', /takes no value/],
    ['ref -i hyp -pbs', /needs a baseline/],
    ['ref -i hyp rival -pbs -par', /cannot go together/],
    ['ref -i hyp rival -ci', /--confidence takes one system/],
    ['ref -i hyp -sl -ci', /cannot go together/],
    ['ref -i hyp -sl -m bleu ter', /one metric/],
    ['ref -i hyp rival -sl', /one system/],
  ])('refuses %s in one line', (flags, message, input) => {
    const { status, stdout, stderr } = score(flags, input);
    expect([status, stdout]).toEqual([1, '']);
    expect(stderr).toMatch(/^honyaku-bleu: .*\n$/);
    expect(stderr).toMatch(message);
  });

  it('ends quietly when its reader leaves', () => {
    const script = 'set -o pipefail; "$0" "$1" tokenised -i tokenised -sl --force | head -n 1';
    const result = spawnSync('bash', ['-c', script, process.execPath, bin], { cwd: folder, encoding: 'utf8' });
    expect(result).toMatchObject({ status: 0, stderr: '', stdout: expect.stringMatching(/^BLEU.* = 100.0 /) });
  });

  it('has help and a version', () => {
    expect(score('--help').stdout).toMatch(/^Usage: honyaku-bleu[^]*-tok, +--tokenize/);
    expect(score('-V').stdout).toMatch(/^honyaku-bleu honyaku-\d/);
  });
});
