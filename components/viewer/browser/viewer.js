// The viewer around a stage: it turns the server's choices into a scene and the user's into events.

import { loadMolecule, loadScript, loadStyles } from "./assets.js";
import { listen } from "./input.js";
import { legend, make, MARKUP } from "./markup.js";
import { MolecularStage } from "./molecular_stage.js";
import { savePicture } from "./picture.js";
import { FlatStage, SpatialStage } from "./plotly_stage.js";

const ACCENT = "#FFC21A";
const CLOSE_UP = 14;
const QUIET_MILLISECONDS = 600;
const TURNS = { ArrowLeft: [-15, 0], ArrowRight: [15, 0], ArrowUp: [0, -15], ArrowDown: [0, 15] };
const ZOOMS = { "+": 1.35, "=": 1.35, "-": 1 / 1.35 };

// Viewers outlive their page, so that the camera and the meshes are there on the user's return.
const viewers = new Map();

export async function mount({ parentElement, data, setTriggerValue }) {
  // These start now, side by side. Drawing waits for them, and reports any failure.
  if (!data.compact)
    Promise.allSettled([loadMolecule(data.molecule), data.library && loadScript("3Dmol-min.js")]);
  await loadStyles("viewer.css");
  if (!viewers.has(data.name)) viewers.set(data.name, new Viewer());
  const viewer = viewers.get(data.name);
  const slot = parentElement.querySelector(".pv-slot");
  if (viewer.root.parentNode !== slot) slot.replaceChildren(viewer.root);
  viewer.update(data, (position, charted = false) =>
    setTriggerValue("picked", { position, charted }),
  );
}

let webGL;
function hasWebGL() {
  return (webGL ??= Boolean(
    window.OffscreenCanvas && new OffscreenCanvas(1, 1).getContext("webgl2"),
  ));
}

function blend(colour, background, share) {
  const channel = (hex, start) => parseInt(hex.slice(start, start + 2), 16);
  const mixed = [1, 3, 5].map((at) =>
    Math.round(channel(colour, at) * share + channel(background, at) * (1 - share)),
  );
  return `#${mixed.map((value) => value.toString(16).padStart(2, "0")).join("")}`;
}

class Viewer {
  constructor() {
    this.root = Object.assign(make("div", "pv-viewer"), { innerHTML: MARKUP, viewer: this });
    this.part = (name) => this.root.querySelector(`.pv-${name}`);
    listen(this);
    new IntersectionObserver((entries) => {
      this.onScreen = entries.at(-1).isIntersecting;
      if (this.stale) this.schedule();
    }).observe(this.root);
  }

  update(data, onPick) {
    Object.assign(this, { data, onPick, stale: true });
    this.root.classList.toggle("pv-compact", data.compact);
    this.root.ariaBusy = "true";
    this.part("stage").ariaLabel =
      `${data.gene.title} in 3D. ${data.colouring.title}. Arrow keys turn it; plus and minus zoom.`;
    this.schedule();
  }

  // A close-up waits until it is on screen and its page has gone quiet: the result comes first.
  schedule() {
    clearTimeout(this.timer);
    if (!this.data.compact) this.catchUp();
    else if (this.onScreen) this.timer = setTimeout(() => this.catchUp(), QUIET_MILLISECONDS);
  }

  async catchUp() {
    if (this.drawing) return;
    this.drawing = true;
    try {
      while (this.stale) {
        this.stale = false;
        await this.draw(this.data);
      }
      this.part("status").textContent = "";
    } catch (error) {
      console.error(error);
      this.part("status").textContent =
        "The molecule could not be drawn. Reload the page to try again.";
    }
    this.drawing = false;
    this.root.ariaBusy = "false";
  }

  async draw(data) {
    const molecule = await loadMolecule(data.molecule);
    await this.chooseStage(molecule, data);
    const { stage } = this;
    if (
      data.style === "Surface" &&
      this.scene?.style + this.scene?.hidden !== data.style + data.hidden
    ) {
      this.part("status").textContent = "Computing the surface…";
    }
    this.scene = this.sceneOf(molecule, data);
    const target = this.scene.shows(data.selected) && molecule.at.get(data.selected);
    // The camera may be close up on a part that has just been hidden.
    const refiltered = this.hidden !== String(data.hidden);
    this.hidden = String(data.hidden);
    if (this.unframed || (refiltered && !this.hasAnyInView())) this.frame();
    this.unframed = false;
    const drawn = stage.show(this.scene);
    if (data.zoom !== this.zoomed) {
      if (target) stage.lookAt(this.placeOf(target), CLOSE_UP);
      else if (data.compact) this.frame();
    }
    this.zoomed = data.zoom;
    await drawn;
    this.part("legend").replaceChildren(...legend(data));
    const flat = stage instanceof FlatStage ? ". Drawn flat, as this browser has no WebGL." : "";
    this.part("caption").textContent = data.caption + flat;
    this.root.dataset.colouring = data.colouring.title;
  }

  async chooseStage(molecule, { library, gene }) {
    const choices = hasWebGL() ? [library && MolecularStage, SpatialStage, FlatStage] : [FlatStage];
    if (this.stage?.molecule === molecule && this.library === library) return;
    const earlier = this.stage;
    for (const Stage of choices.filter(Boolean)) {
      const element = make("div", "pv-canvas");
      this.part("stage").replaceChildren(element);
      try {
        this.stage = await Stage.create(element, molecule, () => this.placeLabels());
      } catch (error) {
        if (Stage === FlatStage) throw error;
        console.warn(error);
        continue;
      }
      this.unframed = !(earlier instanceof Stage) || this.protein !== gene.title;
      this.protein = gene.title;
      if (!this.unframed) this.stage.restore(earlier.camera());
      this.library = library;
      this.root.dataset.stage = Stage.name;
      this.part("labels").replaceChildren();
      this.labels = [];
      return;
    }
  }

  sceneOf(molecule, { colouring, style, hidden, sites, selected, compact, beadRadius }) {
    const { background, ink } = this.theme();
    const shows = (position) =>
      molecule.at.has(position) && !hidden.includes(molecule.at.get(position).domain);
    const marked = new Set(sites);
    const faded = sites.length
      ? colouring.palette.map((colour) => blend(colour, background, 0.33))
      : colouring.palette;
    const colours = [];
    for (const position of molecule.at.keys()) {
      colours[position] = (marked.has(position) ? colouring.palette : faded)[
        colouring.levels[position - 1]
      ];
    }
    const residue = shows(selected) ? molecule.at.get(selected) : null;
    const labels = Object.entries(molecule.domains)
      .filter(([name]) => !hidden.includes(name) && !(compact && residue))
      .map(([text, centre]) => ({ text, centre }));
    if (residue) labels.push({ text: residue.name, centre: this.placeOf(residue), selected: true });
    const neighbours = residue?.neighbours ?? [];
    const look = { style, beadRadius, colours, labels, background, ink, accent: ACCENT };
    return { ...look, hidden, shows, sites, selected, neighbours };
  }

  // A bead stands at the alpha carbon, but a residue drawn in full reaches well beyond it.
  placeOf(residue) {
    return this.stage instanceof MolecularStage ? residue.middle : residue.centre;
  }

  theme() {
    const styles = getComputedStyle(this.root);
    // A canvas spells any CSS colour as #rrggbb.
    const pen = (this.pen ??= document.createElement("canvas").getContext("2d"));
    const hex = (name) =>
      Object.assign(pen, { fillStyle: styles.getPropertyValue(name) }).fillStyle;
    const [background, ink] = ["--st-secondary-background-color", "--st-text-color"].map(hex);
    return { background, ink, font: styles.fontFamily };
  }

  placeLabels() {
    this.labels = [];
    if (!this.scene || !(this.stage instanceof MolecularStage)) return;
    const project = this.stage.projection();
    const elements = this.scene.labels.flatMap(({ text, centre, selected }) => {
      const place = project(...centre);
      if (!selected && this.stage.reach < 30) return [];
      const [x, y] = [place.x, place.y - (selected ? 14 + 3.5 * place.scale : 0)];
      const element = make("span", selected ? "pv-label pv-selected" : "pv-label", text);
      element.style.cssText = `left:${x}px;top:${y}px`;
      this.labels.push({ text, x, y, width: 8 * text.length + 10 });
      return [element];
    });
    this.part("labels").replaceChildren(...elements);
  }

  hasAnyInView() {
    const { centre, reach, molecule } = this.stage;
    const isNear = (point) => reach > Math.hypot(...point.map((at, axis) => at - centre[axis]));
    return molecule.residues.some((one) => this.scene.shows(one.position) && isNear(one.centre));
  }

  /** Face the molecule, with every domain that is shown in view. */
  frame() {
    const shown = this.stage.molecule.residues.filter(({ position }) => this.scene.shows(position));
    const along = [0, 1, 2].map((axis) => shown.map(({ centre }) => centre[axis]));
    const centre = along.map((values) => (Math.max(...values) + Math.min(...values)) / 2);
    const [across, up] = along.map((values, axis) => Math.max(...values) - centre[axis]);
    const { clientWidth, clientHeight } = this.part("stage");
    this.stage.reset(centre, 9 + Math.max(up, (across * clientHeight) / (clientWidth || 1)));
  }

  zoom(factor) {
    this.stage.lookAt(this.stage.centre, Math.min(200, Math.max(6, this.stage.reach / factor)));
  }

  act(action) {
    if (!this.scene) return false;
    if (action in TURNS) this.stage.turn(...TURNS[action]);
    else if (action in ZOOMS) this.zoom(ZOOMS[action]);
    else if (action === "Home") this.frame();
    else if (action === "picture")
      savePicture(this.stage, this.labels ?? [], this.data, this.theme());
    else return false;
    return true;
  }
}
