import { HTTPException } from 'hono/http-exception';

/** The client gets it as `{ "error": message }`. Where LibreTranslate has a wording for the case, the message is that. */
export const refusal = (message: string, status: 400 | 403 | 413 | 429 | 503 = 400) =>
  new HTTPException(status, { message });
