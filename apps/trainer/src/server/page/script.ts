/** Runs in the browser. Whatever comes from the server or a model is set as text, never as markup. */
export const script = `
const { form, route, swap, tags, count, rerank, format, locked, key, text, translation, message, alternatives } =
  Object.fromEntries([...document.querySelectorAll('[id]')].map((element) => [element.id, element]));
const make = (name, properties) => Object.assign(document.createElement(name), properties);

async function call(path, options) {
  const response = await fetch(path, options);
  const body = await response.json();
  if (!response.ok) throw new Error(body.error);
  return body;
}

const [routes, languages, settings] = await Promise.all(['models', 'languages', 'frontend/settings'].map((path) => call(path)));
const nameOf = (code) => languages.find((language) => language.code === code).name;
const chosen = () => routes[route.selectedIndex];
const chosenTags = () => Object.fromEntries([...tags.querySelectorAll('select')].map(({ name, value }) => [name, value]));
let latest;

function reverse() {
  const { model, source, target } = chosen();
  const found = routes.filter((other) => other.source === target && other.target === source);
  return found.find((other) => other.model === model) ?? found[0];
}

function fill(select, values, usual, earlier = select.value) {
  const value = values.includes(earlier) ? earlier : usual;
  select.replaceChildren(...values.map((one) => new Option(one, one, false, one === value)));
  return select;
}

function showRoute() {
  const [own, earlier] = [chosen(), chosenTags()];
  tags.replaceChildren(...Object.entries(own.tags).map(([facet, { values, default: usual }]) => {
    const label = make('label', { textContent: facet });
    label.append(fill(make('select', { name: facet }), values, usual, earlier[facet]));
    return label;
  }));
  fill(count, Array.from({ length: own.alternatives + 1 }, (_, n) => String(n)), String(Math.min(3, own.alternatives)));
  fill(rerank, ['none', ...(own.alternatives > 0 ? own.rerank : [])], 'none');
  swap.disabled = !reverse();
  text.lang = own.source;
  translation.lang = alternatives.lang = own.target;
}

function show({ translatedText = '', alternatives: others = [], warnings = [] }) {
  translation.ariaBusy = false;
  translation.value = translatedText;
  alternatives.replaceChildren(...others.map((textContent) => make('li', { textContent })));
  message.textContent = warnings.join('\\n');
}

async function translate() {
  latest?.abort();
  if (!text.value.trim()) return show({});
  const { signal } = (latest = new AbortController());
  const { model, source, target } = chosen();
  const body = JSON.stringify({
    q: text.value, model, source, target, format: format.value, alternatives: Number(count.value), api_key: key.value,
    tags: chosenTags(), rerank: rerank.value === 'none' ? undefined : rerank.value,
  });
  translation.ariaBusy = true;
  try {
    show(await call('translate', { method: 'POST', headers: { 'Content-Type': 'application/json' }, body, signal }));
  } catch (error) {
    if (!signal.aborted) show({ warnings: [error.message] });
  }
}

route.append(...routes.map(({ model, source, target }) => new Option(nameOf(source) + ' → ' + nameOf(target) + ' (' + model + ')')));
locked.hidden = !settings.keyRequired;
showRoute();

route.addEventListener('change', showRoute);
form.addEventListener('change', ({ target }) => target !== text && translate());
form.addEventListener('submit', (event) => {
  event.preventDefault();
  translate();
});
text.addEventListener('keydown', (event) => {
  if (event.key === 'Enter' && (event.ctrlKey || event.metaKey) && !event.isComposing) translate();
});
swap.addEventListener('click', () => {
  route.selectedIndex = routes.indexOf(reverse());
  text.value = translation.value || text.value;
  showRoute();
  translate();
});
`;
