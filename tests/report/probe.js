// Appended to a report: presses every button, points at every chart, and ends the page with what it saw.
{
  const all = selector => [...document.querySelectorAll(selector)], seen = [];
  addEventListener("error", event => seen.push(`error: ${event.message}`));

  const look = () => {
    for (const figure of all("figure")) {
      figure.redraw();
      const canvas = figure.querySelector("svg"), box = canvas.getBoundingClientRect();
      canvas.dispatchEvent(new PointerEvent("pointermove", { clientX: box.left + box.width / 2, clientY: box.top }));
      seen.push(`tip of ${canvas.ariaLabel}: ${document.getElementById("tip").innerText.replaceAll("\n", " | ")}`);
      if (/NaN|Infinity|undefined/.test(canvas.innerHTML)) seen.push(`error: a bad number in ${canvas.ariaLabel}`);
    }
  };
  look();
  for (const row of all("tr")) seen.push(`row: ${[...row.cells].map(cell => cell.textContent).join(" | ")}`);
  for (const control of ["th", "figure button", ".switch button", ".legend button"].flatMap(all)) {
    control.click();
    look();
  }
  const result = document.createElement("xmp"); // whose text a dump does not escape
  result.append(`title: ${document.title}\nimages: ${document.images.length}\n${[...new Set(seen)].join("\n")}\n`);
  document.body.replaceChildren(result);
}
