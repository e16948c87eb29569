// Axes, the frame of a chart, and the tip that follows the pointer.
// An axis has `place(value)`, from 0 to 1, and `ticks(about)`, a list of [value, label].

function roundTicks(low, high, about) {
  const rough = (high - low) / about, power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find(factor => factor * power * 1.35 >= rough), first = Math.ceil(low / step);
  const count = Math.floor(high / step + 1e-9) - first + 1;
  return Array.from({ length: Math.min(count, 30) || 0 }, (_, index) => (first + index) * step);
}

function padded(low, high, margin) {
  if (!(low <= high)) return [0, 1];
  const flat = high - low <= Math.abs(high) * 1e-9, room = flat ? Math.abs(high) / 10 || 1 : (high - low) * margin;
  return [low - room, high + room];
}

function linearAxis(values, { margin = 0.05, unit = 1 } = {}) {
  const [low, high] = padded(least(values), most(values), margin), size = Math.max(-low, high) / unit;
  return {
    place: value => (value - low) / (high - low),
    ticks: about => roundTicks(low / unit, high / unit, about).map(tick => [tick * unit, number(tick, 10, size)]),
  };
}

// Even in `warp(value)`. `tiers` are lists of round values, ever finer; a range too narrow for them has plain ticks.
function warpedAxis(values, warp, tiers, unit = 1) {
  const { place: even } = linearAxis(values.map(warp)), place = value => even(warp(value));
  const ticks = about => {
    const inside = tiers.map(tier => tier.filter(tick => place(tick * unit) >= 0 && place(tick * unit) <= 1));
    const tier = inside.find(tier => tier.length >= Math.max(3, about / 2)) ?? inside.at(-1);
    if (tier.length < 3) return linearAxis(values, { unit }).ticks(about);
    const every = Math.ceil(tier.length / (about + 2));
    return tier.filter((_, index) => index % every === 0).map(tick => [tick * unit, number(tick, 10)]);
  };
  return { place, ticks };
}

const decades = (from, to, factors) =>
  Array.from({ length: to - from + 1 }, (_, i) => factors.map(factor => Number(`${factor}e${from + i}`))).flat();
const ROUND_FACTORS = [[1], [1, 3], [1, 2, 5]];

const logAxis = (values, unit) =>
  warpedAxis(values, Math.log, ROUND_FACTORS.map(factors => decades(-45, 38, factors)), unit);

const logitAxis = values => warpedAxis(values, x => Math.log(x / (1 - x)), ROUND_FACTORS.map(factors => {
  const small = decades(-9, -1, factors).filter(x => x < 0.5);
  return [...small, 0.5, ...small.map(x => 1 - x).reverse()];
}));

const choiceAxis = names => ({
  place: index => (index + 0.5) / names.length,
  ticks: about => names.map((name, i) => [i, shorten(name, Math.max(4, Math.floor(10 * about / names.length)))]),
});

const tip = document.getElementById("tip");
addEventListener("scroll", () => (tip.hidden = true));

function showTip(event, lines) {
  tip.replaceChildren(...lines.map(line => html("div", {}, line)));
  tip.hidden = false;
  const { offsetWidth: width, offsetHeight: height } = tip, { clientX: x, clientY: y } = event;
  const room = document.documentElement.clientWidth;
  tip.style.left = `${Math.max(4, x + 16 + width < room ? x + 16 : x - 16 - width)}px`;
  tip.style.top = `${Math.max(4, y + 16 + height < innerHeight ? y + 16 : y - 16 - height)}px`;
}

// Draws the axes in `canvas`, at its size on the screen. Gives the functions from values to pixels.
function drawAxes(canvas, across, up, label) {
  const { width, height } = canvas.getBoundingClientRect(), top = 8, bottom = height - 36, right = width - 16;
  const visible = axis => ([value]) => axis.place(value) > -1e-6 && axis.place(value) < 1 + 1e-6;
  const rows = up.ticks(height / 50).filter(visible(up));
  const left = Math.max(40, 12 + 7 * most(rows.map(([, text]) => text.length)));
  const x = value => left + across.place(value) * (right - left);
  const y = value => bottom - up.place(value) * (bottom - top);
  canvas.replaceChildren(svg("text", { x: (left + right) / 2, y: height - 5, "text-anchor": "middle" }, label));
  for (const [value, text] of rows)
    canvas.append(svg("path", { class: "grid", d: `M${left},${y(value)}H${right}` }),
      svg("text", { x: left - 6, y: y(value) + 4, "text-anchor": "end" }, text));
  let free = 0; // where the last label ended
  for (const [value, text] of across.ticks((right - left) / 75).filter(visible(across))) {
    if (x(value) - 3.5 * text.length < free) continue;
    free = x(value) + 3.5 * text.length;
    canvas.append(svg("path", { class: "grid", d: `M${x(value)},${top}V${bottom + 3}` }),
      svg("text", { x: x(value), y: bottom + 16, "text-anchor": "middle" }, text));
  }
  return { x, y, top, bottom };
}

// `draw(canvas)` runs whenever the size changes or `redraw` is called, and gives a function from the pointer's place to
// the `marks` and the tip's `lines` for it.
function chart(title, draw, button) {
  const canvas = svg("svg", { role: "img", "aria-label": title }), marks = svg("g");
  const caption = html("figcaption", {}, html("span", { title }, title), button);
  const figure = html("figure", { class: "card" }, caption, canvas);
  let probe = () => null;
  canvas.onpointerleave = event => {
    if (event.pointerType === "touch") return;
    marks.replaceChildren();
    tip.hidden = true;
  };
  canvas.onpointermove = canvas.onpointerdown = event => {
    const box = canvas.getBoundingClientRect(), found = probe(event.clientX - box.left, event.clientY - box.top);
    marks.replaceChildren(...(found?.marks ?? []));
    if (found) showTip(event, found.lines);
    else tip.hidden = true;
  };
  figure.redraw = () => {
    probe = draw(canvas);
    marks.replaceChildren();
    canvas.append(marks);
  };
  new ResizeObserver(figure.redraw).observe(canvas);
  return figure;
}

const nearest = (items, distance) => items.reduce((best, item) => (distance(item) < distance(best) ? item : best));
const pathOf = (points, x, y) => `M${points.map(([a, b]) => `${x(a).toFixed(1)},${y(b).toFixed(1)}`).join("L")}`;
const dot = (cx, cy, r, color) => svg("circle", { class: "dot", cx, cy, r, style: `color: ${color}` });
