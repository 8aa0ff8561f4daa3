import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { dirname, join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { expect, it, onTestFinished } from 'vitest';
import { downloadCorpus, publicCorpora } from '@honyaku/corpus';
import { dataFile, hasData } from '../../../tools/test-support.js';
import { failure, scratchFile } from '../../common/test/support.js';

const sha256 = (text) => createHash('sha256').update(text).digest('hex');
const corpus = {
  name: 'pets',
  repository: 'a/b',
  files: [{ name: 'all.gz', parts: ['v1/one', 'v1/two.gz'], sha256: sha256('cat\ndog\n') }],
};

async function serving(files) {
  const asked = [];
  const server = createServer(({ url }, response) => {
    asked.push(url);
    response.writeHead(url in files ? 200 : 404).end(files[url]);
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close());
  const out = dirname(scratchFile('empty', ''));
  return {
    options: { out, mirror: `http://127.0.0.1:${server.address().port}/` },
    asked,
    path: join(out, 'pets/all.gz'),
  };
}

it('joins the parts of a file, fetches it once, and replaces a changed one only if allowed', async () => {
  const { options, asked, path } = await serving({ '/a/b/v1/one': 'cat\n', '/a/b/v1/two.gz': gzipSync('dog\n') });
  await downloadCorpus(corpus, options);
  await downloadCorpus(corpus, options);
  expect(asked).toHaveLength(2);
  writeFileSync(path, 'mine');
  await expect(downloadCorpus(corpus, options)).rejects.toThrow(failure('file', /it exists/));
  await downloadCorpus(corpus, { ...options, overwrite: true });
  expect(gunzipSync(readFileSync(path)).toString()).toBe('cat\ndog\n');
});

it.each([
  [gzipSync('cow\n'), /has the wrong checksum, so it was not saved/],
  [gzipSync('dog\n').subarray(0, 12), /two\.gz: unexpected end of file/],
  [undefined, /two\.gz: the server answers 404/],
])('saves nothing from a bad answer (%#)', async (two, message) => {
  const { options, path } = await serving({ '/a/b/v1/one': 'cat\n', ...(two && { '/a/b/v1/two.gz': two }) });
  await expect(downloadCorpus(corpus, options)).rejects.toThrow(failure('file', message));
  expect(existsSync(path)).toBe(false);
});

it.runIf(hasData())('lists the checksums of the public corpora', () => {
  for (const { name, files } of publicCorpora) {
    for (const file of files) {
      const bytes = readFileSync(dataFile(`${name}/${file.name}`));
      expect(sha256(file.name.endsWith('.gz') ? gunzipSync(bytes) : bytes)).toBe(file.sha256);
    }
  }
});
