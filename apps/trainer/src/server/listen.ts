import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { getRequestListener } from '@hono/node-server';
import { HonyakuError } from '@honyaku/common';
import type { Hono } from 'hono';

/** For a client to send its whole request. */
const REQUEST_MS = 60_000;
/** Longer than the minute for which load balancers commonly reuse a connection. */
const KEEP_ALIVE_MS = 65_000;
/** For clients to read the last answers, when the server stops. */
const LAST_ANSWERS_MS = 5000;

const problems: Record<string, string> = {
  EADDRINUSE: 'another program has that port; choose another with --port',
  EACCES: 'permission denied; choose a --port above 1023',
};

export async function listen(app: Hono, host: string, port: number) {
  const handle = getRequestListener(app.fetch);
  const server = createServer(
    { requestTimeout: REQUEST_MS, keepAliveTimeout: KEEP_ALIVE_MS },
    (request, response) => void handle(request, response),
  );
  await once(server.listen(port, host), 'listening').catch((cause: NodeJS.ErrnoException) => {
    const problem = problems[cause.code!] ?? `${cause.code}; give --host an address of this machine`;
    throw new HonyakuError('option', `Cannot listen on ${host}, port ${port}: ${problem}.`, { cause });
  });
  const { address, family, port: chosen } = server.address() as AddressInfo;
  return {
    url: `http://${family === 'IPv6' ? `[${address}]` : address}:${chosen}`,
    isLoopback: address === '::1' || address.startsWith('127.'),
    /** Takes no new connection, and once the work is `done`, ends those that are left. */
    async close(done: Promise<void>): Promise<void> {
      const closed = once(server.close(), 'close');
      await done;
      const timer = setTimeout(() => server.closeAllConnections(), LAST_ANSWERS_MS);
      await closed;
      clearTimeout(timer);
    },
  };
}
