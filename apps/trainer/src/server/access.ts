import { hash, timingSafeEqual } from 'node:crypto';
import { isIP } from 'node:net';
import type { MiddlewareHandler } from 'hono';
import { refusal } from './refusal.js';

export interface Access {
  keys: string[];
  allowedHosts: string[];
  allowedOrigins: string[];
}

/** No stranger can point these at the server: addresses, and names that the public DNS does not hold. */
const isLocalName = (name: string) =>
  !name.includes('.') || name.endsWith('.localhost') || isIP(name.replace(/^\[|\]$/g, '')) !== 0;

/**
 * Any page in a user's browser can post a form to the server, which its `Origin` gives away, or point its own domain
 * name at the server's address, which `Host` does.
 */
export function refuseOtherSites({ allowedHosts, allowedOrigins }: Access): MiddlewareHandler {
  return (context, next) => {
    const host = context.req.header('host')?.toLowerCase() ?? '';
    const name = host.replace(/:\d*$/, '');
    if (!isLocalName(name) && !allowedHosts.includes(name))
      throw refusal(`This server does not answer to the name ${name}; start it with --allow-host.`, 403);
    const origin = context.req.header('origin');
    if (origin === undefined || URL.parse(origin)?.host === host || isAllowed(origin, allowedOrigins)) return next();
    throw refusal(`Pages from ${origin} may not call this server; start it with --allow-origin.`, 403);
  };
}

export const isAllowed = (origin: string, allowedOrigins: string[]) =>
  allowedOrigins.includes('*') || allowedOrigins.includes(origin);

const digest = (key: string) => hash('sha256', key, 'buffer');

/** A server with no keys takes any, since clients often send one whether it is needed or not. */
export function checkKey({ keys }: Access, key: unknown): void {
  if (keys.length === 0) return;
  if (!key) throw refusal('Please contact the server operator to get an API key');
  if (typeof key !== 'string' || !keys.some((own) => timingSafeEqual(digest(own), digest(key))))
    throw refusal('Invalid API key', 403);
}
