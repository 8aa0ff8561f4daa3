import { hash } from 'node:crypto';
import { Hono } from 'hono';
import { secureHeaders } from 'hono/secure-headers';
import { script } from './script.js';
import { style } from './style.js';

const html = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Honyaku</title>
<link rel="icon" href="data:,">
<style>${style}</style>
<h1>Honyaku</h1>
<form id="form">
  <div class="row">
    <label>Direction <select id="route"></select></label>
    <button id="swap" type="button">Swap</button>
    <span id="tags" class="row"></span>
    <label>Alternatives <select id="count"></select></label>
    <label>Rerank <select id="rerank"></select></label>
    <label>Format <select id="format"><option>text</option><option>html</option></select></label>
    <label id="locked" hidden>API key <input id="key" type="password" autocomplete="off"></label>
  </div>
  <div class="sides">
    <textarea id="text" aria-label="Source text" placeholder="Type here. Ctrl+Enter translates." autofocus></textarea>
    <output id="translation" aria-label="Translation"></output>
    <div><button>Translate</button></div>
    <div><p id="message" role="alert"></p><ol id="alternatives" aria-label="Other translations"></ol></div>
  </div>
</form>
<script type="module">${script}</script>
</html>`;

const allowing = (text: string) => [`'sha256-${hash('sha256', text, 'base64')}'`];
const contentSecurityPolicy = {
  defaultSrc: ["'none'"],
  scriptSrc: allowing(script),
  styleSrc: allowing(style),
  imgSrc: ['data:'],
  connectSrc: ["'self'"],
  frameAncestors: ["'none'"],
};

/** The page to try the models on. */
export const page = new Hono().get(
  '/',
  // With no referrer at all, a browser may hide the page's origin from its own server.
  secureHeaders({ contentSecurityPolicy, strictTransportSecurity: false, referrerPolicy: 'same-origin' }),
  (context) => context.html(html),
);
