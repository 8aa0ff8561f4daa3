import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import typescript from 'typescript-eslint';

const text = ['segment', 'subword', 'corpus', 'bleu'];
const belowTechniques = [...text, 'engine', 'core-transformer', 'pretrained'];
const techniques = ['tagger', 'context-nmt', 'syncsyntax', 'dual-recon', 'paraphrase', 'reranker'];

/** Which packages each package's source may import, besides `common`. */
const layers = {
  common: [],
  segment: [],
  subword: [],
  corpus: ['segment', 'subword', 'bleu'],
  bleu: ['segment'],
  engine: [],
  'core-transformer': [...text, 'engine'],
  pretrained: [...text, 'core-transformer'],
  ...Object.fromEntries(techniques.map((name) => [name, belowTechniques])),
};

function layerRule(name, allowed) {
  const importable = ['common', ...allowed];
  const patterns = [
    {
      regex: `^@honyaku/(?!(${importable.join('|')})(/|$))`,
      message: `${name} may import only ${importable.join(', ')}.`,
    },
    { regex: '^\\.\\./.*\\b(src|dist)/', message: 'Import another package by its name.' },
  ];
  if (name !== 'engine') {
    // onnx-buf is only the file format.
    const regex = '^(@tensorflow/|onnx(?!-buf$))';
    patterns.push({ regex, message: 'Tensor libraries are reached through @honyaku/engine.' });
  }
  return { files: [`packages/${name}/src/**`], rules: { 'no-restricted-imports': ['error', { patterns }] } };
}

export default defineConfig(
  { ignores: ['**/dist/', '*/*/types/', '.nx/', '.venv/'] },
  js.configs.recommended,
  typescript.configs.recommended,
  { languageOptions: { globals: { process: 'readonly', console: 'readonly', URL: 'readonly' } } },
  {
    files: ['{packages,apps}/*/src/**/*.ts', 'tools/**/*.ts'],
    extends: [typescript.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname } },
  },
  {
    files: ['**/test/**'],
    rules: {
      '@typescript-eslint/no-explicit-any': 'off',
      'no-restricted-syntax': [
        'error',
        {
          selector: 'ExpressionStatement > CallExpression[callee.object.name="fc"][callee.property.name="assert"]',
          message: 'Await it, or the test ends before the property is checked.',
        },
      ],
    },
  },
  Object.entries(layers).map(([name, allowed]) => layerRule(name, allowed)),
);
