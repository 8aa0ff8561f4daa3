import { isHonyakuError } from '@honyaku/common';
import { proseOf } from '@honyaku/core-transformer';
import { Hono, type Context, type HonoRequest } from 'hono';
import { cors } from 'hono/cors';
import { HTTPException } from 'hono/http-exception';
import { checkKey, isAllowed, refuseOtherSites, type Access } from './access.js';
import { detect } from './detect.js';
import { bodyLimitFor, checkSize, costOf, type Texts } from './limits.js';
import { page } from './page/index.js';
import type { Queue } from './queue.js';
import { parseDetect, parseTranslate, readFields } from './request.js';
import type { Reranking } from './reranking.js';
import { codesOf, describeRoute, languagesOf } from './routes.js';
import { translate } from './translation.js';

export interface Server extends Access, Reranking {
  queue: Queue;
  maxCharacters: number;
}

function answerFailure(error: Error, context: Context): Response {
  if (error instanceof HTTPException)
    return context.json({ error: error.message }, error.status, error.status === 429 ? { 'Retry-After': '1' } : {});
  if (isHonyakuError(error) && (error.code === 'input' || error.code === 'option'))
    return context.json({ error: error.message }, 400);
  if (!context.req.raw.signal.aborted) console.error(isHonyakuError(error) ? `honyaku: ${error.message}` : error);
  return context.json({ error: "Cannot translate text: the cause is in the server's log" }, 500);
}

export function createApp(server: Server): Hono {
  const { routes, queue, maxCharacters, allowedOrigins, keys } = server;
  const limitBody = bodyLimitFor(maxCharacters);

  async function read<Request extends Texts>(
    body: HonoRequest<string>,
    parse: (fields: Record<string, unknown>) => Request,
  ) {
    const fields = await readFields(body);
    checkKey(server, fields.api_key);
    const request = parse(fields);
    checkSize(request, maxCharacters);
    return request;
  }

  const app = new Hono({ strict: false });
  app.use(async (context, next) => {
    await next();
    if (queue.isClosed) context.header('Connection', 'close');
  });
  app.use(refuseOtherSites(server));
  if (allowedOrigins.length > 0)
    app.use(
      cors({ origin: (origin) => (isAllowed(origin, allowedOrigins) ? origin : null), allowMethods: ['GET', 'POST'] }),
    );

  app.post('/translate', limitBody, async (context) => {
    const request = await read(context.req, parseTranslate);
    return context.json(await queue.run(costOf(request), () => translate(request, server, context.req.raw.signal)));
  });
  app.post('/detect', limitBody, async (context) => {
    const { q } = await read(context.req, parseDetect);
    return context.json(detect(proseOf([q].flat().join('\n')), codesOf(routes)));
  });
  app.get('/languages', (context) => context.json(languagesOf(routes)));
  app.get('/models', (context) => context.json(routes.map((route) => describeRoute(routes, route))));
  app.get('/health', (context) => {
    const { isClosed, requests, characters } = queue;
    return context.json({ status: isClosed ? 'stopping' : 'ok', requests, characters }, isClosed ? 503 : 200);
  });
  app.get('/frontend/settings', (context) => {
    const [{ source, target }] = routes;
    const [from, to] = [source, target].map((code) => ({
      code,
      name: languagesOf(routes).find((one) => one.code === code)!.name,
    }));
    const keyRequired = keys.length > 0;
    return context.json({
      ...{ charLimit: maxCharacters, apiKeys: keyRequired, keyRequired, language: { source: from, target: to } },
      ...{ suggestions: false, filesTranslation: false, supportedFilesFormat: [] },
    });
  });
  app.route('/', page);
  app.notFound((context) => context.json({ error: 'Not found; POST to /translate, or open / in a browser.' }, 404));
  app.onError(answerFailure);
  return app;
}
