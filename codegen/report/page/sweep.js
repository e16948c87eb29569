// A sweep's best trial, front and settings, and the failures of a sweep or of seeds.

const TRIAL_COLORS = { front: "var(--c1)", ok: "var(--c0)", pruned: "var(--c9)", failed: "var(--bad)" };
const AXES = { Uniform: linearAxis, LogUniform: logAxis, LogitUniform: logitAxis };

const settingsOf = (study, trial) => study.space.map(({ name }, index) => `${name}=${trial.values[index]}`);
const hasScore = trial => trial.score !== null && trial.status !== "failed";
const statusOf = ({ status }) => html("span", { class: status }, status);

// `across` has the `axis`, its `label`, and the `value(trial)` along it. A failed trial has no score, so it is a
// stroke on that axis.
function scoreChart(study, title, trials, front, across) {
  return chart(title, canvas => {
    const scores = trials.filter(hasScore).map(trial => trial.score);
    const { x, y, bottom } = drawAxes(canvas, across.axis, linearAxis(scores, { margin: 0.08 }), across.label);
    const spots = trials.map(trial => ({
      trial, kind: front.includes(trial) ? "front" : trial.status,
      left: x(across.value(trial)), down: hasScore(trial) ? y(trial.score) : bottom,
    }));
    if (across.stairs && front.length) {
      const corners = front.flatMap((trial, i) => [front[i - 1] ?? trial, trial].map(at => [trial.seconds, at.score]));
      corners.push([most(trials.map(across.value)), front.at(-1).score]);
      canvas.append(svg("path", { class: "line", style: `color: ${TRIAL_COLORS.front}`, d: pathOf(corners, x, y) }));
    }
    const radius = trials.length > 200 ? 2 : 3.5;
    for (const kind of ["pruned", "ok", "front"])
      for (const spot of spots.filter(spot => spot.kind === kind))
        canvas.append(dot(spot.left, spot.down, kind === "front" ? 4.5 : radius, TRIAL_COLORS[kind]));
    const strokes = spots.filter(spot => spot.kind === "failed").map(spot => `M${spot.left},${bottom - 4}v8`);
    canvas.append(svg("path", { class: "line", style: `color: ${TRIAL_COLORS.failed}`, d: strokes.join("") }));
    return (left, down) => {
      const spot = nearest(spots, spot => Math.hypot(spot.left - left, spot.down - down)), { trial } = spot;
      return {
        marks: [svg("circle", { class: "ring", cx: spot.left, cy: spot.down, r: 7 })],
        lines: [[html("b", {}, number(trial.score, 6)), ` trial ${trial.trial}`,
          soft(` ${trial.status}, ${duration(trial.seconds)}`)], ...settingsOf(study, trial).map(text => soft(text))],
      };
    };
  });
}

function acrossTime(trials) {
  const times = trials.map(trial => trial.seconds), [unit, name] = timeUnit(most(times));
  const axis = least(times) > 0 && most(times) > 30 * least(times) ? logAxis(times, unit) : linearAxis(times, { unit });
  return { axis, label: `training time (${name})`, value: trial => trial.seconds, stairs: true };
}

function acrossSetting(trials, { name, distribution, values }, index) {
  // Trials that share a choice are spread sideways, each always to the same place.
  const spread = trial => ((trial.trial * 0.618) % 1 - 0.5) * 0.4;
  const place = trial => values.indexOf(trial.values[index]) + spread(trial);
  if (distribution === "Choice") return { axis: choiceAxis(values), label: name, value: place };
  const value = trial => Number(trial.values[index]);
  return { axis: AXES[distribution](trials.map(value)), label: name, value };
}

function trialTable(study, trials) {
  return table([
    { name: "Trial", value: trial => trial.trial },
    { name: "Status", value: trial => trial.status, show: statusOf },
    numberColumn(study.metric, trial => trial.score, score => number(score, 6)),
    numberColumn("Time", trial => (trial.status === "unfinished" ? null : trial.seconds), duration),
    numberColumn("Steps", trial => (trial.status === "unfinished" ? null : trial.steps)),
    ...study.space.map(({ name }, index) => ({ name, value: trial => trial.values[index], kind: "number" })),
  ], trials);
}

function failuresOf(study) {
  const failed = study.trials.filter(trial => trial.status === "failed"), isSweep = study.space.length > 0;
  return failed.length > 0 && [
    isSweep ? html("h3", { class: "failed" }, "Failures") : html("h2", {}, `Failed seeds of ${study.folder}`),
    table([
      { name: isSweep ? "Trial" : "Seed", value: trial => trial.trial },
      { name: "Reason", value: trial => trial.reason, kind: "prose" },
      ...study.space.map(({ name }, index) => ({ name, value: trial => trial.values[index], kind: "number" })),
    ], failed),
  ];
}

// Poor trials stretch the axes, so a second chart has only the best quarter.
function sweepCharts(study, front) {
  const { trials, metric } = study, scored = trials.filter(hasScore), sign = study.minimize ? 1 : -1;
  if (!scored.length) return null;
  const ranked = scored.filter(trial => trial.status === "ok").sort((a, b) => sign * (a.score - b.score));
  const leaders = ranked.slice(0, Math.max(5, ranked.length / 4));
  const placed = trials.filter(trial => hasScore(trial) || trial.status === "failed");
  const againstTime = (title, some) =>
    scoreChart(study, title, some, front.filter(trial => some.includes(trial)), acrossTime(some));
  const keys = { front: "on the front", ok: "finished", pruned: "pruned, with its score then", failed: "failed" };
  return [
    note(Object.entries(keys).map(([kind, text]) => [key(TRIAL_COLORS[kind]), `${text}\u2003`])),
    html("div", { class: "charts large" }, againstTime(`${metric} against time`, scored),
      ranked.length > leaders.length && againstTime(`The best ${leaders.length}, close up`, leaders)),
    html("div", { class: "charts" }, study.space.map((dimension, index) =>
      scoreChart(study, `${metric} by ${dimension.name}`, placed, front, acrossSetting(placed, dimension, index)))),
  ];
}

function sweepSection(study) {
  const { trials, metric } = study;
  const front = study.front.map(number => trials.find(trial => trial.trial === number)), best = front.at(-1);
  const counts = ["ok", "pruned", "failed", "unfinished"]
    .map(status => [trials.filter(trial => trial.status === status).length, status]).filter(([count]) => count);
  return html("section", {}, html("h2", {}, `Sweep ${study.folder}`),
    note(plural(trials.length, "trial"), counts.length > 0 && ": ", counts.map(pair => pair.join(" ")).join(", "),
      `. ${study.minimize ? "Lower" : "Higher"} ${metric} is better.`, html("br"), html("code", {}, study.command)),
    !best ? note("No trial has finished with a score.") : html("div", { class: "card best" },
      html("div", {}, html("b", {}, `Best: trial ${best.trial}, with ${metric} ${number(best.score, 6)}`),
        soft(` after ${duration(best.seconds)}, in ${study.best.folder}`)),
      html("p", {}, html("code", {}, study.best.settings))),
    sweepCharts(study, front),
    best && [html("h3", {}, "The front ", soft("– trials that beat every faster one, best first")),
      trialTable(study, [...front].reverse())],
    failuresOf(study),
    trials.length > 0 && fold(`All ${plural(trials.length, "trial")}`, trialTable(study, trials)));
}
