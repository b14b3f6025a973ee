// Saves the figure or table that a button belongs to. One listener serves the whole page.
(() => {
  if (window.prognosticaSaves) return;
  window.prognosticaSaves = true;
  // 2,800 pixels across a journal's full width of 7 inches is 400 dots per inch.
  const WIDTH = 700;
  const PRINT_SCALE = 4;

  function saveTable({ name, text }) {
    const link = document.createElement("a");
    // The byte order mark tells Excel that the text is UTF-8.
    const file = new Blob(["\ufeff", decodeURIComponent(text)], { type: "text/csv" });
    link.href = URL.createObjectURL(file);
    link.download = `${name}.csv`;
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), 60000);
  }

  // Paper is white, whatever the page's theme.
  function forPaper(layout) {
    const copy = JSON.parse(JSON.stringify(layout));
    const darken = (part) => {
      for (const [key, value] of Object.entries(part)) {
        if (key === "gridcolor") part[key] = "#e3e8eb";
        if (!value || typeof value !== "object") continue;
        if (key.endsWith("font")) value.color = "#1c2a31";
        else darken(value);
      }
    };
    darken(copy.template?.layout ?? {});
    const font = { ...copy.font, color: "#1c2a31" };
    return { ...copy, font, paper_bgcolor: "#fff", plot_bgcolor: "#fff" };
  }

  function saveFigure(button) {
    let holder = button;
    while (holder && !holder.querySelector(".js-plotly-plot")) holder = holder.parentElement;
    const plot = holder?.querySelector(".js-plotly-plot");
    if (!plot) return;
    const { save: format, name: filename } = button.dataset;
    const size = { width: WIDTH, height: Math.max(plot.offsetHeight, 480) };
    const scale = format === "png" ? PRINT_SCALE : 1;
    const figure = { data: plot.data, layout: forPaper(plot.layout) };
    window.Plotly.downloadImage(figure, { format, filename, scale, ...size });
  }

  document.addEventListener("click", (event) => {
    const button = event.target.closest?.("button[data-save]");
    if (button?.dataset.save === "csv") saveTable(button.dataset);
    else if (button) saveFigure(button);
  });
})();
