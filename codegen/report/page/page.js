// Names the groups, makes their tables, and puts the page together. codegen/report/report.h describes the data.

function commonStart(texts) {
  return texts.reduce((start, text) => {
    let size = 0;
    while (size < start.length && start[size] === text[size]) size++;
    return start.slice(0, size);
  }, texts[0] ?? "");
}

// The names of the settings that differ between groups, and of those that do not.
function splitSettings(groups) {
  const names = [...new Set(groups.flatMap(group => [...group.settings.keys()]))];
  const differs = name => groups.some(group => group.settings.get(name) !== groups[0].settings.get(name));
  return [names.filter(differs), names.filter(name => !differs(name))];
}

function nameGroups(groups, differing) {
  const parents = groups.flatMap(group => group.runs.map(run => run.folder.replace(/(seed-\d+)$/, "").slice(0, -1)));
  const cut = commonStart(parents).lastIndexOf("/") + 1;
  groups.forEach((group, index) => {
    const names = group.runs.map(run => run.folder.slice(cut)), start = commonStart(names);
    group.name = names.length === 1 ? names[0]
      : /[^/]$/.test(start) ? `${start}*`.replace(/\/seed-\d*\*$/, "") : `${names[0]} and ${names.length - 1} more`;
    const settings = differing.length > 2 ? [] : differing.filter(name => group.settings.has(name));
    group.hint = [...settings.map(name => `${name}=${group.settings.get(name)}`),
      ...(names.length > 1 ? [plural(names.length, "seed")] : [])].join(", ");
    group.color = colorOf(index);
    group.shown = index < COLORS;
  });
}

const groupColumn = { name: "Run", value: group => group.name, show: group => [key(group.color), group.name] };

function progressOf(run) {
  const share = `${Math.floor(100 * run.iteration / Math.max(run.iterations, 1))}%`;
  const text = { ok: "finished", unfinished: `unfinished, at ${share}` }[run.status] ?? run.status;
  return [html("span", { class: run.status }, text), run.resumes > 0 && soft(", resumed"),
    run.damaged > 0 && html("span", { class: "failed" }, `, ${plural(run.damaged, "damaged line")} left out`)];
}

function progressOfGroup({ runs }) {
  if (runs.length === 1) return progressOf(runs[0]);
  const parts = ["ok", "unfinished", "pruned", "failed"].flatMap(status => {
    const count = runs.filter(run => run.status === status).length;
    return count ? [", ", html("span", { class: status }, `${count} ${status === "ok" ? "finished" : status}`)] : [];
  });
  const damaged = runs.some(run => run.damaged);
  return [parts.slice(1), damaged && html("span", { class: "failed" }, ", damaged lines left out")];
}

// A group's figures are of its finished runs, or while it has none, of those that may yet finish.
function counted({ runs }) {
  const having = status => runs.filter(run => run.status === status);
  return [having("ok"), having("unfinished"), having("pruned")].find(some => some.length) ?? [];
}

function scoresSection(groups, main) {
  const score = run => metricOf(run, main)?.last, steps = run => run.steps.at(-1), time = run => run.seconds.at(-1);
  const rate = run => (time(run) > 0 ? steps(run) / time(run) : null);
  const all = (group, value) => counted(group).map(value).filter(Number.isFinite);
  const average = value => group => (all(group, value).length ? mean(all(group, value)) : null);
  const spread = of => group => (all(group, score).length > 1 ? of(all(group, score)) : null);
  const spreads = { "± deviation": deviation, Lowest: least, Highest: most };
  const seeded = groups.some(group => group.runs.length > 1);
  const figures = of => [numberColumn("Steps", of(steps)), numberColumn("Time", of(time), duration),
    numberColumn("Steps/s", of(rate), value => number(value, 3))];
  const runs = groups.flatMap(group => group.runs.map(run => ({ ...run, color: group.color })));
  return html("section", {}, html("h2", {}, "Final scores"),
    table([
      groupColumn,
      ...(main === null ? [] : [numberColumn(main, average(score), value => html("b", {}, number(value, 6)))]),
      ...(seeded ? Object.entries(spreads).map(([name, of]) => numberColumn(name, spread(of))) : []),
      ...figures(average),
      { name: "State", value: group => group.runs[0].status, show: progressOfGroup },
    ], groups),
    fold("Each run, with its seed and command", table([
      { name: "Folder", value: run => run.folder, show: run => [key(run.color), run.folder] },
      { name: "Seed", value: run => run.seed, kind: "number" },
      ...(main === null ? [] : [numberColumn(main, score, value => number(value, 6))]),
      ...figures(value => value),
      { name: "State", value: run => run.status, show: progressOf },
      { name: "Command", value: run => run.command, show: run => html("code", {}, run.command) },
    ], runs)));
}

function settingsSection(groups, differing, shared) {
  const common = table([{ name: "Setting", value: name => name },
    { name: "Value", value: name => groups[0].settings.get(name), kind: "prose" }], shared);
  const columns = differing.map(name => ({ name, value: group => group.settings.get(name) }));
  if (!differing.length) return html("section", {}, html("h2", {}, "Settings"), common);
  return html("section", {}, html("h2", {}, "Settings that differ"), table([groupColumn, ...columns], groups),
    fold("Shared settings", common));
}

function showReport({ version, metric: main, minimize, groups, studies, estimates }) {
  for (const group of groups) group.settings = new Map(group.settings);
  const runs = groups.flatMap(group => group.runs), sweeps = studies.filter(study => study.space.length);
  const [differing, shared] = splitSettings(groups);
  nameGroups(groups, differing);
  const logged = [...new Set(runs.flatMap(run => run.metrics.map(metric => metric.name)))];
  const names = logged.sort((a, b) => (a === "sps") - (b === "sps"));
  const specs = [...new Set(groups.map(group => group.settings.get("spec name")))].filter(Boolean);
  const title = shorten(specs.join(", ") || studies[0]?.folder || "Report", 80);
  const own = runs.filter(run => !sweeps.some(study => run.folder.startsWith(`${study.folder}/`))).length;
  const contents = [own && plural(own, "run"), sweeps.length && plural(sweeps.length, "sweep")].filter(Boolean);
  document.title = `${title} – Tabula report`;
  fill(document.querySelector("main"), {}, [
    html("h1", {}, title),
    note(contents.join(" and ") || "No run has begun", `. Made by Tabula ${version}.`),
    sweeps.map(study => (study.rounds ? populationSection(study) : sweepSection(study))),
    groups.length > 0 && [
      scoresSection(groups, main),
      sweeps.length > 0 && note("Of a sweep, only the best few trials are shown here and below."),
    ],
    studies.filter(study => !study.space.length).map(failuresOf),
    estimates.length > 0 && estimatesSection(estimates, groups, main, minimize),
    groups.length > 0 && [curvesSection(groups, names, main), settingsSection(groups, differing, shared)],
  ]);
}

showReport(JSON.parse(document.getElementById("data").textContent));
