/* global document, ResizeObserver, uPlot */
// The report's script. Whatever it reads from the page goes back as text, never as markup.

const CHART_HEIGHT = 240;
const axis = { stroke: '#7f8794', grid: { stroke: '#7f879426', width: 1 }, ticks: { show: false } };
const figure = new Intl.NumberFormat('en', { maximumSignificantDigits: 4 });

function drawChart(element) {
  const { xLabel, categories, series } = JSON.parse(element.dataset.chart);
  const byCategory = categories && { splits: () => [...categories.keys()], values: () => categories };
  const options = {
    width: element.clientWidth,
    height: CHART_HEIGHT,
    scales: { x: { time: false, ...(categories && { range: [-0.3, categories.length - 0.7] }) } },
    axes: [
      { ...axis, size: 28, ...byCategory },
      { ...axis, size: 56, values: (_, ticks) => ticks.map(figure.format) },
    ],
    focus: { alpha: 0.25 },
    cursor: { focus: { prox: 16 } },
    series: [
      { label: xLabel, value: (_, x) => (x === null ? '' : (categories?.[x] ?? x)) },
      ...series.map(({ label, colour, dash, x }) => ({
        label,
        dash,
        stroke: colour,
        width: 1.75,
        spanGaps: true,
        points: { show: x.length <= 30, size: 6, fill: colour },
        value: (_, y) => (typeof y === 'number' ? figure.format(y) : ''),
      })),
    ],
  };
  const plot = new uPlot(options, uPlot.join(series.map(({ x, y }) => [x, y])), element);
  const fit = () => element.clientWidth > 0 && plot.setSize({ width: element.clientWidth, height: CHART_HEIGHT });
  new ResizeObserver(fit).observe(element);
}

function drawMap(element, layer) {
  const { columns, rows, layers } = JSON.parse(element.dataset.map);
  const weights = Uint8Array.from(globalThis.atob(layers[layer]), (byte) => byte.charCodeAt(0));
  const table = Object.assign(document.createElement('table'), { className: 'map' });
  const heading = (text) =>
    Object.assign(document.createElement('th'), { textContent: text.replaceAll('▁', ' ').trim() || '␣' });
  table
    .createTHead()
    .insertRow()
    .append(document.createElement('td'), ...columns.map(heading));
  const body = table.createTBody();
  rows.forEach((written, row) => {
    const line = body.insertRow();
    line.append(heading(written));
    columns.forEach((read, column) => {
      const weight = weights[row * columns.length + column] / 255;
      const cell = line.insertCell();
      cell.title = `${written} ← ${read}: ${weight.toFixed(2)}`;
      cell.style.setProperty('--weight', weight);
    });
  });
  element.replaceChildren(table);
}

/** A page may hold hundreds of pictures, most of them in hidden panels. */
function whenShown(element, draw) {
  const observer = new ResizeObserver(() => {
    if (element.clientWidth === 0) return;
    observer.disconnect();
    // Drawing changes the size that is being observed.
    globalThis.setTimeout(draw);
  });
  observer.observe(element);
}

for (const picker of document.querySelectorAll('.picker')) {
  const select = picker.querySelector('select');
  const panels = picker.querySelectorAll(':scope > .panel');
  select.addEventListener('change', () =>
    panels.forEach((panel, index) => (panel.hidden = index !== select.selectedIndex)),
  );
}

for (const element of document.querySelectorAll('[data-chart]')) whenShown(element, () => drawChart(element));

for (const panel of document.querySelectorAll('.attention')) {
  const select = panel.querySelector('select');
  const draw = () => panel.querySelectorAll('[data-map]').forEach((map) => drawMap(map, select.selectedIndex));
  select.addEventListener('change', draw);
  whenShown(panel, draw);
}
