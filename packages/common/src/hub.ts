import envPaths from 'env-paths';
import { HonyakuError } from './error.js';

export const HUB_NAME = /^\w[\w.-]*\/\w[\w.-]*$/;

export const defaultCacheFolder = () => process.env.HONYAKU_CACHE || envPaths('honyaku', { suffix: '' }).cache;

/** Gives a file of a Hugging Face model to `receive`. Nothing, if the model is there and has no such file. */
export async function fromHub<Result>(
  { name, revision = 'main', file }: { name: string; revision?: string; file: string },
  receive: (response: Response) => Promise<Result>,
): Promise<Result | undefined> {
  const { HF_ENDPOINT, HF_TOKEN } = process.env;
  const hub = (HF_ENDPOINT || 'https://huggingface.co').replace(/\/$/, '');
  // `fetch` drops this header when it is redirected to another host.
  const headers = HF_TOKEN ? { authorization: `Bearer ${HF_TOKEN.trim()}` } : undefined;
  try {
    const response = await fetch(`${hub}/${name}/resolve/${encodeURIComponent(revision)}/${file}`, { headers });
    if (response.ok) return await receive(response);
    await response.body?.cancel();
    if (response.status === 404 && file !== 'config.json') return undefined;
    const cure =
      response.status < 429 ? 'check the name and revision, or set HF_TOKEN if it is private' : 'try again later';
    throw new HonyakuError(
      'file',
      `${name} is no folder, and ${hub} refuses its ${file} (${response.status}); ${cure}.`,
    );
  } catch (error) {
    if (error instanceof HonyakuError) throw error;
    const problem = (((error as Error).cause ?? error) as Error).message.split('\n')[0];
    const cure = 'try again, or download the model another way and name its folder';
    throw new HonyakuError('file', `Cannot download ${name}/${file} from ${hub} (${problem}); ${cure}.`, {
      cause: error,
    });
  }
}
