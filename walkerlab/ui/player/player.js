// The clock and the controls. One frame number drives the robot and every plot.

const WINDOW_SECONDS = 4;
const PREVIEW_MILLISECONDS = 50; // a preview shares the processor with training, so it paints less
const players = new WeakMap();

class Player {
  constructor(root) {
    this.root = root;
    this.position = 0; // in frames, with a fraction
    this.playing = true;
    this.control("play").onclick = () => this.play(!this.playing);
    this.control("back").onclick = () => this.seek(this.frame - 1);
    this.control("forward").onclick = () => this.seek(this.frame + 1);
    this.control("frame").oninput = (event) => this.seek(+event.target.value);
    this.control("joints").onchange = () => this.layOut();
    this.control("fall").onclick = () => {
      this.control("speed").value = "0.25";
      this.seek(this.data.fall);
      this.play(true);
    };
    root.onpointerdown = () => (this.byPointer = true);
    root.onchange = () => {
      if (this.byPointer) root.focus(); // or the box just ticked would keep the keys
      this.paint();
    };
    root.onkeydown = (event) => this.press(event);
    this.resizes = new ResizeObserver(() => this.paint());
    this.resizes.observe(root);
    this.request = requestAnimationFrame((now) => this.tick(now));
  }

  control(name) {
    return this.root.querySelector(`[name=${name}]`);
  }

  get frame() {
    return Math.floor(this.position);
  }

  load({ json, caption, height, walksOn, large }) {
    const { color, fontFamily } = getComputedStyle(this.root);
    Object.assign(this, { caption, ink: color, font: fontFamily });
    this.root.classList.toggle("large", !!large);
    this.root.style.setProperty("--scene-height", `${height / TYPE}em`);
    if (json !== this.json) {
      Object.assign(this, { json, data: JSON.parse(json) });
      const { scenes: [scene], plots, overlays, fall, readouts } = this.data;
      this.dt = scene.dt;
      this.frames = scene.camera.length;
      this.span = Math.round(WINDOW_SECONDS / scene.dt);
      if (!walksOn || this.position >= this.frames) this.position = 0;
      this.root.querySelector(".full").hidden = !plots;
      this.root.querySelector(".overlays").hidden = !overlays || !!readouts;
      this.control("joints").hidden = this.root.querySelector(".hint").hidden = !!readouts;
      this.control("fall").hidden = fall == null;
      this.control("frame").max = this.frames - 1;
      this.control("joints").replaceChildren(...Object.keys(plots ?? {}).map((name) => new Option(name)));
      if (readouts) this.layOutReadouts();
      else if (plots) this.layOut();
    }
    this.paint();
  }

  layOut() {
    this.plots = this.data.plots[this.control("joints").value];
    const heights = [...this.plots.map(({ height }) => height ?? 90), TITLE + 4 + 15 * this.data.footfalls.length];
    this.panels = heights.map((height, index) => {
      const canvas = Object.assign(document.createElement("canvas"), { role: "img" });
      canvas.ariaLabel = this.plots[index]?.title ?? "Footfalls";
      canvas.style.height = `${height / TYPE}em`;
      canvas.onpointerdown = canvas.onpointermove = (event) => {
        if (!event.buttons) return;
        const gutter = GUTTER * magnification(canvas);
        const share = (event.offsetX - gutter) / (canvas.clientWidth - gutter);
        this.seek(this.first + Math.max(0, Math.min(this.span - 1, Math.round(share * this.span))));
      };
      return canvas;
    });
    this.root.querySelector(".plots").replaceChildren(...this.panels);
  }

  layOutReadouts() {
    const element = (tag, properties, ...children) => {
      const made = Object.assign(document.createElement(tag), properties);
      made.append(...children);
      return made;
    };
    this.readouts = [];
    const groups = Object.entries(this.data.readouts).map(([title, rows]) => {
      const lines = Object.entries(rows).map(([label, values]) => {
        const output = element("output", { ariaLive: "off" });
        this.readouts.push([output, values]);
        return element("label", {}, label, output);
      });
      return element("section", {}, element("b", {}, title), ...lines);
    });
    this.root.querySelector(".readouts").replaceChildren(...groups);
    this.seek(this.frames >> 2); // in mid-stride, and still, so that the numbers can be read
  }

  play(playing) {
    this.playing = playing;
    this.control("play").textContent = playing ? "Pause" : "Play";
  }

  seek(frame) {
    this.play(false);
    this.position = Math.max(0, Math.min(this.frames - 1, frame));
    this.paint();
  }

  press(event) {
    const speed = this.control("speed");
    const shift = (by) => {
      speed.selectedIndex = Math.max(0, Math.min(speed.length - 1, speed.selectedIndex + by));
    };
    const jump = event.shiftKey ? Math.round(1 / this.dt) : 1;
    const action = {
      " ": () => this.play(!this.playing),
      ArrowLeft: () => this.seek(this.frame - jump),
      ArrowRight: () => this.seek(this.frame + jump),
      ArrowUp: () => shift(-1),
      ArrowDown: () => shift(1),
      Home: () => this.seek(0),
      End: () => this.seek(this.frames),
    }[event.key];
    this.byPointer = false;
    const ticksABox = event.key === " " && event.target.matches("[type=checkbox]");
    const pressesAButton = event.key === " " && event.target.matches("button");
    if (!action || ticksABox || pressesAButton || event.target.matches("select")) return;
    event.preventDefault();
    action();
  }

  tick(now) {
    this.request = requestAnimationFrame((next) => this.tick(next));
    const elapsed = now - (this.then ??= now);
    if (!this.data.plots && elapsed < PREVIEW_MILLISECONDS) return;
    this.then = now;
    if (!this.playing) return;
    const before = this.frame;
    const advance = ((elapsed / 1000) * this.control("speed").value) / this.dt;
    this.position = (this.position + advance) % this.frames;
    if (this.frame !== before) this.paint();
  }

  paint() {
    const { data, frame, font, ink, span } = this;
    const canvas = this.root.querySelector(".scene");
    const shown = (name) => {
      if (name === "closeUp") return this.root.classList.contains("large");
      return data.readouts ? name !== "trails" : this.control(name).checked;
    };
    paintScenes(canvas, data, frame, shown, this.caption, font);
    canvas.dataset.cursor = frame;
    if (!data.plots) return;
    this.control("frame").value = frame;
    if (data.readouts) {
      for (const [output, values] of this.readouts) {
        output.value = values[frame].toFixed(2);
        output.style.setProperty("--value", Math.max(-1, Math.min(1, values[frame])));
      }
      return;
    }
    this.first = frame - (frame % span);
    const view = { frame, first: this.first, span, dt: this.dt, font, ink };
    this.plots.forEach((plot, index) => paintPlot(this.panels[index], plot, view));
    paintFootfalls(this.panels.at(-1), data.footfalls, view);
  }

  close() {
    cancelAnimationFrame(this.request);
    this.resizes.disconnect();
  }
}

export default function ({ parentElement, data }) {
  const root = parentElement.querySelector(".player");
  if (!players.has(root)) players.set(root, new Player(root));
  players.get(root).load(data);
  return () => {
    players.get(root).close();
    players.delete(root);
  };
}
