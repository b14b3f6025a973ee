// The view as a PNG that can stand alone: it carries its labels, legend and footing.

const SCALE = 2;
const MARGIN = 14;
const LINE = 19;

export async function savePicture(stage, labels, data, { background, ink, font }) {
  const { clientWidth: width, clientHeight: height } = stage.element;
  const { title, scale, ticks, swatches } = data.colouring;
  const notes = [data.caption, data.evidence?.label, data.note].filter(Boolean);
  const canvas = document.createElement("canvas");
  const pen = canvas.getContext("2d");
  const regular = `12px ${font}`;
  pen.font = regular;
  const lines = notes.flatMap((note) => wrap(pen, note, width - 2 * MARGIN));
  const rows = 2 + (scale.length ? 2 : 0) + Math.ceil(swatches.length / 5) + lines.length;
  Object.assign(canvas, { width: SCALE * width, height: SCALE * (height + rows * LINE) });
  pen.scale(SCALE, SCALE);
  const box = (fill, ...place) => Object.assign(pen, { fillStyle: fill }).fillRect(...place);
  const write = (text, x, y, style = {}) =>
    Object.assign(pen, { fillStyle: ink, font: regular, textAlign: "left", ...style }).fillText(
      text,
      x,
      y,
    );

  box(background, 0, 0, width, canvas.height);
  pen.drawImage(await stage.image(), 0, 0, width, height);
  const bold = { font: `600 13px ${font}` };
  for (const label of labels) {
    box(background, label.x - label.width / 2, label.y - 10, label.width, 20);
    write(label.text, label.x, label.y + 4.5, { ...bold, textAlign: "center" });
  }

  let y = height + LINE;
  write(title, MARGIN, y, bold);
  if (scale.length) {
    const length = Math.min(300, width - 2 * MARGIN);
    const gradient = pen.createLinearGradient(MARGIN, 0, MARGIN + length, 0);
    scale.forEach((colour, stop) => gradient.addColorStop(stop / (scale.length - 1), colour));
    box(gradient, MARGIN, y + 9, length, 10);
    y += 2 * LINE;
    ticks.forEach((tick, index) => {
      const along = index / (ticks.length - 1);
      const textAlign = { 0: "left", 1: "right" }[along] ?? "center";
      write(tick, MARGIN + along * length, y - 4, { textAlign });
    });
  }
  let x;
  swatches.forEach(([label, colour], index) => {
    if (index % 5 === 0) [x, y] = [MARGIN, y + LINE];
    box(colour, x, y - 10, 11, 11);
    write(label, x + 16, y);
    x += pen.measureText(label).width + 30;
  });
  for (const line of lines) write(line, MARGIN, (y += LINE));

  const href = canvas.toDataURL("image/png");
  const download = `${data.gene.stem}.png`;
  Object.assign(document.createElement("a"), { href, download }).click();
}

function wrap(pen, text, width) {
  const lines = [];
  for (const word of text.split(" ")) {
    const longer = `${lines.at(-1)} ${word}`;
    if (lines.length && pen.measureText(longer).width <= width) lines[lines.length - 1] = longer;
    else lines.push(word);
  }
  return lines;
}
