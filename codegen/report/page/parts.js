// Elements, numbers and tables. Text enters the page only through `append`, which never reads it as markup.

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node[name] = value;
    else node.setAttribute(name, value);
  }
  for (const child of children.flat(Infinity)) if (child || child === 0) node.append(child);
  return node;
}
const html = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const COLORS = 10; // --c0 and on, in style.css
const colorOf = index => `var(--c${index % COLORS})`;

const soft = (...text) => html("span", { class: "soft" }, text);
const note = (...text) => html("p", { class: "soft" }, text);
const key = color => html("span", { class: "key", style: `color: ${color}` });
const fold = (title, ...content) => html("details", {}, html("summary", {}, title), content);
const plural = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
const shorten = (text, most) => (text.length > most ? `${text.slice(0, most - 1)}…` : text);

const least = values => values.reduce((a, b) => Math.min(a, b), Infinity);
const most = values => values.reduce((a, b) => Math.max(a, b), -Infinity);
const mean = values => values.reduce((sum, value) => sum + value / values.length, 0);

// Of a sample, as `train --seeds` prints it.
function deviation(values) {
  const centre = mean(values), count = values.length;
  return count > 1 ? Math.sqrt(values.reduce((sum, value) => sum + (value - centre) ** 2, 0) / (count - 1)) : 0;
}

// 0.0123, 4.5e-6, 1234 or 65.5k. `size` chooses the unit, so that the ticks of an axis share one.
function number(value, digits = 4, size = Math.abs(value)) {
  if (!Number.isFinite(value)) return "–";
  if (value === 0) return "0";
  const rounded = x => Number(x.toPrecision(digits));
  if (size < 1e-3 || size >= 1e15) return rounded(value).toExponential().replace("+", "");
  const units = [[1e12, "T"], [1e9, "G"], [1e6, "M"], [1e3, "k"]];
  const [unit, suffix] = size < 1e4 ? [1, ""] : units.find(([unit]) => size >= unit);
  return rounded(value / unit) + suffix;
}

const timeUnit = seconds =>
  seconds >= 7200 ? [3600, "h"] : seconds >= 180 ? [60, "min"] : seconds > 0 && seconds < 0.1 ? [1e-3, "ms"] : [1, "s"];

function duration(seconds) {
  const [unit, name] = timeUnit(seconds);
  return Number.isFinite(seconds) ? `${number(seconds / unit, 3)} ${name}` : "–";
}

// A column has a `name` and a `value(row)`, by which it sorts, and may have a `show(row)` and a `kind`.
function table(columns, rows) {
  const body = html("tbody");
  const lines = rows.map(row => [row, html("tr", {}, columns.map(column =>
    html("td", { class: column.kind ?? "" }, (column.show ?? column.value)(row) ?? "–")))]);
  const draw = () => fill(body, {}, lines.map(([, line]) => line));
  const sort = (column, head) => {
    const sign = head.getAttribute("aria-sort") === "descending" ? 1 : -1;
    for (const other of head.parentNode.children) other.removeAttribute("aria-sort");
    head.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
    lines.sort(([first], [second]) => {
      const a = column.value(first), b = column.value(second);
      if (a == null || b == null) return (a == null) - (b == null);
      return sign * (Number.isNaN(a - b) ? String(a).localeCompare(b, "en", { numeric: true }) : a - b);
    });
    draw();
  };
  const heads = columns.map(column =>
    html("th", { class: column.kind ?? "", onclick: event => sort(column, event.currentTarget) }, column.name));
  return html("div", { class: "card scroll" }, html("table", {}, html("thead", {}, html("tr", {}, heads)), draw()));
}

const numberColumn = (name, value, format = number) =>
  ({ name, value, show: row => format(value(row)), kind: "number" });

function toggle(label, pressed, change) {
  const button = html("button", { "aria-pressed": pressed }, label);
  button.onclick = () => {
    pressed = !pressed;
    button.setAttribute("aria-pressed", pressed);
    change(pressed);
  };
  return button;
}

// Buttons of which one is pressed, at first the first.
function choice(title, names, change) {
  const press = index => {
    for (const other of buttons) other.setAttribute("aria-pressed", other === buttons[index]);
    change(names[index]);
  };
  const buttons = names.map((name, index) =>
    html("button", { "aria-pressed": index === 0, onclick: () => press(index) }, name));
  return html("div", { class: "switch" }, soft(title), buttons);
}
