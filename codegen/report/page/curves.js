// The curves of each metric. A curve is a list of points {x, y, low, high}, in order of x.

const metricOf = (run, name) => run.metrics.find(metric => metric.name === name);

function curveOfRun(run, name, across) {
  const metric = metricOf(run, name);
  if (!metric) return [];
  const { mean, low = mean, high = mean } = metric;
  return mean.map((y, i) => ({ x: run[across][i], y, low: low[i], high: high[i] })).filter(point => point.y !== null);
}

// The mean of the curves that reach each point of the longest. A point's range takes in each seed's points that lie
// nearest to it, so that no spike falls between two.
function curveOfSeeds(curves, band) {
  if (curves.length < 2) return curves[0] ?? [];
  const longest = nearest(curves, curve => -curve.at(-1).x), start = least(curves.map(curve => curve[0].x));
  const places = [...(start < longest[0].x ? [start] : []), ...longest.map(point => point.x)];
  const cells = places.map(x => ({ x, values: [], extremes: [] }));
  for (const curve of curves) {
    let next = 0, at = 0;
    for (const cell of cells) {
      while (next < curve.length && curve[next].x < cell.x) next++;
      const before = curve[next - 1], after = curve[next];
      if (after?.x === cell.x) cell.values.push(after.y);
      else if (before && after)
        cell.values.push(before.y + (after.y - before.y) * (cell.x - before.x) / (after.x - before.x));
    }
    for (const point of curve) {
      while (at + 1 < cells.length && point.x > (cells[at].x + cells[at + 1].x) / 2) at++;
      cells[at].extremes.push(point.low, point.high);
    }
  }
  return cells.map(({ x, values, extremes }) => {
    const y = mean(values), spread = deviation(values);
    const all = band === "range" ? [...values, ...extremes] : [y - spread, y + spread];
    return { x, y, low: least(all), high: most(all), seeds: values.length };
  });
}

function tracesOf(group, name, across, band) {
  const runs = group.runs.map(run => ({ run, points: curveOfRun(run, name, across) })).filter(one => one.points.length);
  if (band === "each" && group.runs.length > 1)
    return runs.map(({ run, points }) => ({ group, label: `${group.name}, seed ${run.seed}`, points, thin: true }));
  return runs.length ? [{ group, label: group.name, points: curveOfSeeds(runs.map(one => one.points), band) }] : [];
}

function drawTrace(canvas, { group, points, thin }, x, y) {
  const style = `color: ${group.color}`, edge = side => points.map(point => [point.x, point[side]]);
  const outline = [...edge("high"), ...edge("low").reverse()];
  if (points.some(point => point.low < point.high))
    canvas.append(svg("path", { class: "band", style, d: `${pathOf(outline, x, y)}Z` }));
  canvas.append(svg("path", { class: thin ? "line thin" : "line", style, d: pathOf(edge("y"), x, y) }));
  if (points.length < 12) for (const point of points) canvas.append(dot(x(point.x), y(point.y), 2.5, group.color));
}

const MOST_IN_TIP = 12;

// `place(x)` is the tip's first line.
function probeTraces(traces, place, { x, y, top, bottom }, left, down) {
  const away = (point, from) => Math.abs(x(point.x) - from);
  const anchor = nearest(traces.flatMap(trace => trace.points), point => away(point, left)), at = x(anchor.x);
  const hits = traces.filter(({ points }) => x(points[0].x) <= at + 3 && x(points.at(-1).x) >= at - 3)
    .map(trace => ({ ...trace, point: nearest(trace.points, point => away(point, at)) }))
    .sort((a, b) => Math.abs(y(a.point.y) - down) - Math.abs(y(b.point.y) - down)).slice(0, MOST_IN_TIP)
    .sort((a, b) => b.point.y - a.point.y);
  const line = ({ group, label, point }) => [
    key(group.color), html("b", {}, number(point.y, 5)), ` ${shorten(label, 60)}`,
    point.low < point.high && soft(` ${number(point.low)} to ${number(point.high)}`),
    point.seeds < group.runs.length && soft(`, ${point.seeds} of ${group.runs.length} seeds`),
  ];
  return {
    marks: [svg("path", { class: "cursor", d: `M${at},${top}V${bottom}` }),
      ...hits.map(({ group, point }) => dot(x(point.x), y(point.y), 4, group.color))],
    lines: [soft(place(anchor.x)), ...hits.map(line)],
  };
}

// `view` holds what the controls have chosen. Without `fixed`, the chart follows the chosen x axis.
function metricChart(groups, name, view, fixed) {
  let log = false;
  const button = toggle("log", log, pressed => {
    log = pressed;
    figure.redraw();
  });
  const figure = chart(name, canvas => {
    const across = fixed ?? view.across, shown = groups.filter(group => group.shown);
    const traces = shown.flatMap(group => tracesOf(group, name, across, view.band));
    const points = traces.flatMap(trace => trace.points), values = points.flatMap(point => [point.low, point.high]);
    const end = most(shown.flatMap(group => group.runs.map(run => run[across].at(-1) ?? 0)));
    const [unit, unitName] = across === "steps" ? [1] : timeUnit(end);
    const positive = values.filter(value => value > 0), floor = least(positive);
    button.hidden = !positive.length || points.some(point => point.y < 0);
    const logged = log && !button.hidden;
    const frame = drawAxes(canvas, linearAxis([0, end > 0 ? end : 1], { margin: 0, unit }),
      logged ? logAxis(positive) : linearAxis(values), unitName ? `training time (${unitName})` : "steps");
    const y = logged ? value => frame.y(Math.max(value, floor)) : frame.y;
    for (const trace of traces) drawTrace(canvas, trace, frame.x, y);
    const place = across === "steps" ? x => plural(x, "step") : duration;
    return (left, down) => (traces.length ? probeTraces(traces, place, { ...frame, y }, left, down) : null);
  }, button);
  return figure;
}

function curvesSection(groups, names, main) {
  const runs = groups.flatMap(group => group.runs), view = { across: "steps", band: "range" };
  if (!names.length) return [html("h2", {}, "Curves"), note("Nothing has been logged yet.")];
  const large = ["steps", "seconds"].map(across => metricChart(groups, main, view, across));
  const small = names.filter(name => name !== main).map(name => metricChart(groups, name, view));
  const update = (target, changes) => {
    Object.assign(target, changes);
    for (const figure of [...large, ...small]) figure.redraw();
  };
  const legend = groups.map(group => toggle([key(group.color), group.name, group.hint && soft(` ${group.hint}`)],
    group.shown, shown => update(group, { shown })));
  const seeded = groups.some(group => group.runs.length > 1), stride = most(runs.map(run => run.stride));
  return html("section", {}, html("h2", {}, "Curves"),
    html("div", { class: "bar" }, html("div", { class: "legend" }, legend),
      seeded && choice("Seeds", ["range", "± deviation", "each"], band => update(view, { band })),
      small.length > 0 && choice("Against", ["steps", "time"],
        name => update(view, { across: name === "time" ? "seconds" : name }))),
    html("div", { class: "charts large" }, large), html("div", { class: "charts" }, small),
    note(seeded && "A group's line is the mean of the seeds that got that far, and its band is their spread. ",
      stride > 1 && `A point is the mean of up to ${plural(stride, "iteration")}, and the band keeps their extremes.`));
}
