// The course editor. Each point and obstacle is a button, so mouse, touch and keyboard all work.
// It only writes the course's text: the server checks that, and sends back the ground to paint.

const QUIET_MILLISECONDS = 200; // after the last key, before the course is sent
const FREE_METRES = 10; // between a new item and others of its sort
const editors = new WeakMap();

const within = (value, low, high) => Math.max(low, Math.min(high, value));
const tenths = (value) => Math.round(value * 10) / 10;

class Editor {
  constructor(root) {
    Object.assign(this, { root, canvas: root.querySelector("canvas"), items: [], unanswered: [] });
    for (const button of root.querySelectorAll("[data-adds]")) button.onclick = () => this.addWhereFree(button.dataset.adds);
    this.control("lower").onclick = () => this.nudge(this.selected, 0, -1);
    this.control("raise").onclick = () => this.nudge(this.selected, 0, 1);
    this.control("remove").onclick = () => this.remove(this.selected);
    this.canvas.onclick = (event) => this.add({ kind: "point", ...this.under(event) });
    this.resizes = new ResizeObserver(() => this.paint());
    this.resizes.observe(root);
  }

  control(name) {
    return this.root.querySelector(`[name=${name}]`);
  }

  load({ json, text }, send) {
    Object.assign(this, { data: JSON.parse(json), send });
    const answered = this.unanswered.indexOf(text);
    if (answered >= 0) this.unanswered.splice(0, answered + 1);
    else if (text !== this.text) {
      // It was changed elsewhere: by its text box, a link or Reset.
      this.root.querySelector(".handles").replaceChildren();
      this.items = this.data.items.map((item) => this.withHandle(item));
      Object.assign(this, { selected: null, unanswered: [] });
    }
    this.text = text;
    if (!this.dragged) this.view = this.data.view;
    this.paint();
  }

  withHandle(item) {
    const handle = (item.handle = document.createElement("button"));
    handle.onfocus = () => this.select(item);
    handle.onpointerdown = (event) => {
      handle.setPointerCapture(event.pointerId);
      this.select((this.dragged = item));
    };
    handle.onpointermove = (event) => {
      if (this.dragged !== item) return;
      const { at, value } = this.under(event);
      Object.assign(item, item.kind === "point" ? { at, value } : { at });
      this.paint();
    };
    handle.onlostpointercapture = () => {
      this.dragged = null;
      this.changed(0);
    };
    handle.onkeydown = (event) => {
      const move = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] }[event.key];
      if (move) this.nudge(item, ...move);
      else if (["Delete", "Backspace"].includes(event.key)) this.remove(item);
      else return;
      event.preventDefault();
    };
    this.root.querySelector(".handles").append(handle);
    return item;
  }

  select(item) {
    this.selected = item;
    this.paint();
  }

  addWhereFree(kind) {
    const alike = this.items.filter((item) => (item.kind === "point") === (kind === "point"));
    const room = (at) => Math.min(FREE_METRES, ...alike.map((item) => Math.abs(item.at - at)));
    const [first, last] = this.data.range;
    let at = first + FREE_METRES;
    for (let other = at; other < last; other++) if (room(other) > room(at)) at = other;
    this.add({ kind, at, value: kind === "point" ? 1 : this.data.sizes[kind][0] });
  }

  add(item) {
    this.items.push(this.withHandle(item));
    item.handle.focus();
    this.changed(0);
  }

  remove(item) {
    item.handle.remove();
    this.items = this.items.filter((other) => other !== item);
    this.selected = null;
    (this.items.at(-1)?.handle ?? this.root.querySelector("[data-adds]")).focus();
    this.changed(0);
  }

  nudge(item, along, up) {
    item.at = within(tenths(item.at + along), ...this.data.range);
    const sizes = this.data.sizes[item.kind]?.[1];
    item.value = sizes ? (sizes[sizes.indexOf(item.value) + up] ?? item.value) : tenths(item.value + up / 2);
    this.changed(QUIET_MILLISECONDS);
  }

  changed(wait) {
    this.paint();
    clearTimeout(this.timer);
    this.timer = setTimeout(() => {
      const words = this.items.map(({ kind, at, value }) => `${kind === "point" ? "" : `${kind} `}${at} ${value}`);
      const text = words.join("; ");
      if (text === (this.unanswered.at(-1) ?? this.text)) return;
      this.unanswered.push(text);
      this.send("course", text);
    }, wait);
  }

  // Points are heights above the slope.
  slopeAt(at) {
    const [from, rise] = this.data.slope;
    return rise * Math.max(0, at - from);
  }

  under({ clientX, clientY }) {
    const [box, [left, right, low, high]] = [this.canvas.getBoundingClientRect(), this.view];
    const at = within(tenths(left + ((clientX - box.left) / box.width) * (right - left)), ...this.data.range);
    const y = high - within((clientY - box.top) / box.height, 0.08, 0.92) * (high - low);
    return { at, value: tenths(y - this.slopeAt(at)) };
  }

  paint() {
    const { data, selected } = this;
    const { pen, width, height } = begin(this.canvas, getComputedStyle(this.root).fontFamily);
    const [left, right, low, high] = this.view;
    const [across, up] = [width / (right - left), height / (high - low)];
    const pixels = (x, y) => [(x - left) * across, (high - y) * up];
    pen.fillStyle = data.paints.sky;
    pen.fillRect(0, 0, width, height);
    pen.save();
    pen.transform(across, 0, 0, -up, ...pixels(0, 0));
    paintGround(pen, data, 1 / across);
    pen.restore();
    for (const [at, label] of data.posts) write(pen, label, pixels(at, 0)[0], height - 10, data.paints.ink, "center");

    const points = this.items.filter(({ kind }) => kind === "point").sort((a, b) => a.at - b.at);
    const corners = [{ at: data.range[0], value: 0 }, ...points, { at: right, value: points.at(-1)?.value ?? 0 }];
    const place = ({ at, value }) => pixels(at, value + this.slopeAt(at));
    if (points.length) line(pen, corners.map(place), data.paints.ink, 1.5, [5, 4]);
    for (const item of this.items) {
      const { kind, at, value, handle } = item;
      const [x, y] = kind === "point" ? place(item) : [pixels(at, 0)[0], 18];
      if (kind !== "point") line(pen, [[x, y], [x, height - 20]], "#222a3655", 1, [3, 3]);
      Object.assign(handle.style, { left: `${x}px`, top: `${within(y, 14, height - 14)}px` });
      handle.textContent = kind === "point" ? "" : `${kind} ${value}`;
      handle.className = `${kind} ${item === selected ? "selected" : ""}`;
      handle.title = handle.ariaLabel =
        kind === "point" ? `point at ${at} m, ${value} m high` : `${handle.textContent} at ${at} m`;
    }
    for (const name of ["lower", "raise", "remove"]) this.control(name).disabled = !selected;
    const words = selected?.kind === "point" ? ["Lower", "Higher"] : ["Smaller", "Larger"];
    [this.control("lower").textContent, this.control("raise").textContent] = words;
  }
}

export default function ({ parentElement, data, setTriggerValue }) {
  const root = parentElement.querySelector(".editor");
  if (!editors.has(root)) editors.set(root, new Editor(root));
  editors.get(root).load(data, setTriggerValue);
  return () => editors.get(root).resizes.disconnect();
}
