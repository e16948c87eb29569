// Interquartile means and probabilities, with their intervals. codegen/report/estimates.c has worked them all out.

const intervalText = ({ low, high }) => (low === null ? "–" : `${number(low, 4)} to ${number(high, 4)}`);

// A bar for each row {label, color, value, low, high}, under its label.
function intervalChart(title, rows, across, label) {
  const figure = chart(title, canvas => {
    const down = { place: index => 1 - (index + 0.65) / rows.length, ticks: () => [] };
    const { x, y } = drawAxes(canvas, across, down, label);
    const left = 44, room = Math.floor((canvas.getBoundingClientRect().width - left) / 6.5);
    rows.forEach(({ label, color, value, low, high }, index) => {
      const style = `color: ${color}`;
      canvas.append(svg("text", { x: left, y: y(index) - 12 }, shorten(label, room)));
      if (low !== null) canvas.append(svg("path", { class: "span", style, d: `M${x(low)},${y(index)}H${x(high)}` }));
      canvas.append(svg("path", { class: "line", style, d: `M${x(value)},${y(index) - 8}v16` }));
    });
    return (_, pointer) => {
      const row = nearest(rows, row => Math.abs(y(rows.indexOf(row)) - pointer));
      const interval = row.low !== null && soft(` ${intervalText(row)}`);
      return { lines: [[key(row.color), html("b", {}, number(row.value, 5)), ` ${shorten(row.label, 60)}`, interval]] };
    };
  });
  figure.querySelector("svg").style.minHeight = `${44 + 36 * rows.length}px`;
  return figure;
}

function iqmCurveChart(title, contenders) {
  const bySteps = contenders.every(({ curve }) => curve.every(point => point.steps !== null));
  const traces = contenders.filter(({ curve }) => curve.length).map(({ name, color, curve }) => ({
    group: { color, runs: [] }, label: name,
    points: curve.map(({ steps, share, iqm, low, high }) =>
      ({ x: bySteps ? steps : 100 * share, y: iqm, low: low ?? iqm, high: high ?? iqm })),
  }));
  const points = traces.flatMap(trace => trace.points);
  return traces.length > 0 && chart(title, canvas => {
    const frame = drawAxes(canvas, linearAxis([0, most(points.map(point => point.x))], { margin: 0 }),
      linearAxis(points.flatMap(point => [point.low, point.high])), bySteps ? "steps" : "% of each run");
    for (const trace of traces) drawTrace(canvas, trace, frame.x, frame.y);
    const place = x => (bySteps ? plural(x, "step") : `${number(x)}% of each run`);
    return (left, down) => probeTraces(traces, place, frame, left, down);
  });
}

function estimatesOf({ tasks, normalized, contenders, comparisons }, metric) {
  const name = normalized ? `normalised ${metric}` : metric, scored = contenders.filter(({ iqm }) => iqm !== null);
  const means = scored.map(one => ({ ...one, label: one.name, value: one.iqm }));
  const pairs = comparisons.filter(pair => pair.probability !== null).map(pair => ({
    ...pair, value: pair.probability, color: contenders[pair.first].color,
    label: `${contenders[pair.first].name} beats ${contenders[pair.second].name}`,
  }));
  const interval = { name: "95% interval", value: row => row.low, show: intervalText, kind: "number" };
  const extent = means.flatMap(({ value, low, high }) => [low ?? value, value, high ?? value]);
  return [
    html("h3", {}, normalized ? `Over ${plural(tasks.length, "task")}`
      : tasks.length ? `On ${tasks[0].name}` : shorten(contenders.map(one => one.name).join(", "), 120)),
    html("div", { class: "charts large" },
      means.length > 0 && intervalChart(`IQM of ${name}`, means, linearAxis(extent), "at the end"),
      iqmCurveChart(`IQM of ${name} in training`, scored),
      pairs.length > 0 && intervalChart("Probability of improvement", pairs, linearAxis([0, 1], { margin: 0.02 }), "")),
    html("div", { class: "charts large" },
      table([
        { name: tasks.length ? "Method" : "Run", value: one => one.name, show: one => [key(one.color), one.name] },
        numberColumn("IQM", one => one.iqm, value => html("b", {}, number(value, 6))), interval,
        numberColumn("Runs", one => one.runs),
        numberColumn("Left out", one => one.left_out, count => html("span", { class: count ? "failed" : "" }, count)),
      ], contenders),
      pairs.length > 0 && table([{ name: "Between two seeds", value: pair => pair.label },
        numberColumn("Probability", pair => pair.value, value => html("b", {}, number(value, 3))), interval], pairs)),
    normalized && fold("The scores that count as 0 and 1", table([{ name: "Task", value: task => task.name },
      numberColumn("0", task => task.worst, value => number(value, 6)),
      numberColumn("1", task => task.best, value => number(value, 6))], tasks)),
  ];
}

function estimatesSection(tables, groups, metric, minimize) {
  for (const { contenders } of tables)
    contenders.forEach((one, index) => {
      const { name, color } = groups[one.group] ?? { name: one.name, color: colorOf(index) };
      Object.assign(one, { name, color });
    });
  const [overall, ...each] = tables.filter(one => one.tasks.length);
  const shown = some => some.map(one => estimatesOf(one, metric));
  return html("section", {}, html("h2", {}, "Estimates"),
    note("The interquartile mean (IQM) leaves out the best and the worst quarter of the runs. Bars and bands are 95% ",
      "bootstrap intervals. Runs that failed, are unfinished or have no score are left out.",
      minimize && ` Lower ${metric} is better.`),
    overall && shown([overall]), each.length > 0 && fold("Each task", shown(each)),
    shown(tables.filter(one => !one.tasks.length)));
}
