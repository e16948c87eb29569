// Population-based training: who took whose state, and the score and each setting over time.

const LINEAGE_COLORS = { winner: "var(--c1)", other: "var(--c9)", failed: "var(--bad)" };

// A stretch is one member's part in one round. Its `parent` is the stretch whose state it began with.
function stretchesOf({ rounds, lineage }) {
  const all = [];
  rounds.forEach(({ steps, members }, round) => {
    const before = rounds[round - 1];
    all.push(members.map((member, place) => ({
      ...member, round: round + 1, start: before?.steps ?? 0, end: steps, won: lineage[round] === place,
      parent: before && all[round - 1][before.members[place].source],
    })));
  });
  return all.flat();
}

// `corners(stretch)` gives its line as [steps, value], which ends where the stretch is marked.
function stretchChart(study, title, stretches, axis, corners) {
  return chart(title, canvas => {
    const { x, y } = drawAxes(canvas, linearAxis([0, stretches.at(-1).end], { margin: 0.01 }), axis, "steps");
    const lines = stretches.map(stretch => ({ stretch, points: corners(stretch) })).filter(line => line.points.length);
    for (const won of [false, true])
      canvas.append(svg("path", {
        class: won ? "line bold" : "line thin", style: `color: ${won ? LINEAGE_COLORS.winner : LINEAGE_COLORS.other}`,
        d: lines.filter(line => line.stretch.won === won).map(line => pathOf(line.points, x, y)).join(""),
      }));
    const spots = lines.map(({ stretch, points }) => ({ stretch, left: x(points.at(-1)[0]), down: y(points.at(-1)[1]) }));
    for (const { stretch: { status, won }, left, down } of spots) {
      if (status === "failed") canvas.append(dot(left, down, 3.5, LINEAGE_COLORS.failed));
      else if (won) canvas.append(dot(left, down, 3, LINEAGE_COLORS.winner));
      else if (spots.length <= 1000) canvas.append(dot(left, down, 1.8, LINEAGE_COLORS.other));
    }
    return (left, down) => {
      const spot = nearest(spots, spot => Math.hypot(spot.left - left, spot.down - down)), { stretch } = spot;
      const taken = stretch.parent && stretch.parent.trial !== stretch.trial;
      return {
        marks: [svg("circle", { class: "ring", cx: spot.left, cy: spot.down, r: 7 })],
        lines: [[html("b", {}, stretch.status === "failed" ? "failed" : number(stretch.score, 6)),
          ` member ${stretch.trial}, round ${stretch.round}`, taken && soft(`, from member ${stretch.parent.trial}`)],
        ...settingsOf(study, stretch).map(text => soft(text))],
      };
    };
  });
}

function memberAxis(count) {
  const ticks = about => roundTicks(1, count, Math.min(2 * about, count - 1)).filter(Number.isInteger);
  return { place: member => 1 - (member - 0.5) / count, ticks: about => ticks(about).map(tick => [tick, `${tick}`]) };
}

// A setting holds through a round, and steps from its parent's at the start.
function settingChart(study, stretches, { name, distribution, values }, index) {
  const value = ({ values: own }) => (distribution === "Choice" ? values.indexOf(own[index]) : Number(own[index]));
  const axis = distribution === "Choice" ? choiceAxis(values) : AXES[distribution](stretches.map(value));
  return stretchChart(study, `${name} over time`, stretches, axis, stretch =>
    [[stretch.start, value(stretch.parent ?? stretch)], [stretch.start, value(stretch)], [stretch.end, value(stretch)]]);
}

function lineageCharts(study, stretches) {
  const link = value => stretch =>
    [stretch.parent, stretch].filter(Boolean).map(one => [one.end, value(one)]);
  const scores = linearAxis(stretches.filter(hasScore).map(stretch => stretch.score));
  const keys = { winner: "the best member's ancestors", other: "the others", failed: "failed" };
  return [
    note(Object.entries(keys).map(([kind, text]) => [key(LINEAGE_COLORS[kind]), `${text}\u2003`])),
    html("div", { class: "charts large" },
      stretchChart(study, "Lineage, by member", stretches, memberAxis(study.rounds[0].members.length), stretch =>
        [[stretch.start, (stretch.parent ?? stretch).trial], [stretch.end, stretch.trial]]),
      stretchChart(study, `${study.metric} after each round`, stretches, scores, stretch =>
        (hasScore(stretch) ? link(one => one.score)(stretch) : []))),
    html("div", { class: "charts" }, study.space.map((dimension, i) => settingChart(study, stretches, dimension, i))),
  ];
}

function stretchTable(study, stretches, last) {
  return table([
    numberColumn("Round", stretch => stretch.round), numberColumn("To step", stretch => stretch.end),
    { name: "Member", value: stretch => stretch.trial, kind: "number" },
    ...study.space.map(({ name }, index) => ({ name, value: stretch => stretch.values[index], kind: "number" })),
    last,
  ], stretches);
}

function populationSection(study) {
  const { rounds, metric } = study, stretches = stretchesOf(study);
  const ancestors = stretches.filter(stretch => stretch.won), best = ancestors.at(-1);
  const failed = stretches.filter(stretch => stretch.status === "failed");
  const isOver = study.trials.some(trial => trial.status === "ok");
  return html("section", {}, html("h2", {}, `Population ${study.folder}`),
    note(best ? `${plural(rounds[0].members.length, "member")}, ${plural(rounds.length, "round")}` : "No round is over",
      isOver ? "" : " so far", `. ${study.minimize ? "Lower" : "Higher"} ${metric} is better.`, html("br"),
      html("code", {}, study.command)),
    best && [
      html("div", { class: "card best" },
        html("div", {}, html("b", {}, `Best: member ${best.trial}, with ${metric} ${number(best.score, 6)}`),
          soft(` in ${study.best.folder}`)),
        html("p", {}, html("code", {}, study.best.settings))),
      lineageCharts(study, stretches),
      html("h3", {}, "The best member's ancestors"),
      stretchTable(study, ancestors, numberColumn(metric, stretch => stretch.score, score => number(score, 6))),
    ],
    failed.length > 0 && [html("h3", { class: "failed" }, "Failures"),
      stretchTable(study, failed, { name: "Reason", value: stretch => stretch.reason, kind: "prose" })]);
}
