// Painting one frame. Every number comes ready-made from walkerlab/views/replay.py.

const TRAIL_FRAMES = 75;
const GUTTER = 52; // pixels left of a plot, for its numbers
const PANEL_GAP = 8;
const TITLE = 20; // pixels above it
const TYPE = 15; // pixels, at the page's usual size
const WIDE = 700; // pixels that a scene needs for labels beside the robot

// All that is painted grows with the page's type.
function magnification(canvas) {
  return parseFloat(getComputedStyle(canvas).fontSize) / TYPE;
}

// A cleared context that draws in CSS pixels, magnified.
function begin(canvas, font) {
  const scale = magnification(canvas);
  const [width, height] = [canvas.clientWidth / scale, canvas.clientHeight / scale];
  const [across, down] = [width, height].map((size) => Math.round(size * scale * devicePixelRatio));
  if (canvas.width !== across || canvas.height !== down) [canvas.width, canvas.height] = [across, down];
  const pen = canvas.getContext("2d");
  pen.reset();
  pen.scale(scale * devicePixelRatio, scale * devicePixelRatio);
  Object.assign(pen, { font: `${TYPE}px ${font}`, lineJoin: "round", textBaseline: "middle" });
  return { pen, width, height };
}

function trace(pen, points) {
  pen.beginPath();
  for (const [x, y] of points) pen.lineTo(x, y);
}

function paintShape(pen, outline) {
  trace(pen, outline);
  pen.closePath();
  pen.fill();
  pen.stroke();
}

function line(pen, points, colour, width, dash = []) {
  Object.assign(pen, { strokeStyle: colour, lineWidth: width });
  pen.setLineDash(dash);
  trace(pen, points);
  pen.stroke();
}

function write(pen, text, x, y, colour, align = "left") {
  Object.assign(pen, { fillStyle: colour, textAlign: align });
  pen.fillText(text, x, y);
}

// Text that ends in … where it would not fit.
function fitted(pen, text, width) {
  while (text.length > 1 && pen.measureText(text).width > width) text = `${text.slice(0, -2)}…`;
  return text;
}

// In metres, of which a pixel is `pixel`.
function paintGround(pen, { ground, blocks, paints }, pixel) {
  pen.fillStyle = paints.ground;
  for (const polygon of ground) {
    trace(pen, polygon);
    pen.fill();
  }
  Object.assign(pen, { strokeStyle: paints.ink, lineWidth: pixel, fillStyle: paints.stone });
  for (const block of blocks) paintShape(pen, block);
}

function paintWalker(pen, { outlines, fills }, pose) {
  pose.forEach(([x, y, angle], part) => {
    pen.save();
    pen.translate(x, y);
    pen.rotate(angle);
    pen.fillStyle = fills[part];
    paintShape(pen, outlines[part]);
    pen.restore();
  });
}

// Each world has a panel of its own.
function paintScenes(canvas, data, frame, shown, caption, font) {
  const { pen, width, height } = begin(canvas, font);
  const step = (width + PANEL_GAP) / data.scenes.length;
  data.scenes.forEach((scene, place) => {
    pen.save();
    pen.translate(place * step, 0);
    pen.beginPath();
    pen.rect(0, 0, step - PANEL_GAP, height);
    pen.clip();
    paintScene({ pen, width: step - PANEL_GAP, height, font }, scene, data, frame, shown, caption);
    pen.restore();
  });
}

function paintScene({ pen, width, height, font }, scene, { overlays, callouts, crowd }, frame, shown, caption) {
  const { paints, walkers } = scene;
  const [x, y, viewWidth, viewHeight] = (shown("closeUp") ? scene.close_up : scene.camera)[frame];
  const zoom = Math.min(width / viewWidth, height / viewHeight);
  pen.fillStyle = paints.sky;
  pen.fillRect(0, 0, width, height);

  pen.save();
  pen.transform(zoom, 0, 0, -zoom, width / 2 - x * zoom, height / 2 + y * zoom);
  paintGround(pen, scene, 1 / zoom);
  if (crowd) {
    const poses = crowd.poses[Math.min(Math.floor(frame / crowd.repeat), crowd.poses.length - 1)];
    pen.globalAlpha = 0.2;
    for (const pose of poses) paintWalker(pen, walkers[0], pose);
  }
  pen.globalAlpha = walkers.length > 1 ? 0.8 : 1;
  for (const walker of walkers) paintWalker(pen, walker, walker.poses[frame]);
  if (overlays) paintOverlays(pen, overlays, frame, shown, paints, 1 / zoom);
  pen.restore();

  for (const [postX, postY, label] of scene.posts) {
    const [across, down] = [width / 2 + (postX - x) * zoom, height / 2 - (postY - y) * zoom];
    if (across < -30 || across > width + 30) continue;
    line(pen, [[across, down], [across, down + 8]], paints.ink, 1.5);
    write(pen, label, across, down + 18, paints.ink, "center");
  }
  const pixels = ([across, up]) => [width / 2 + (across - x) * zoom, height / 2 - (up - y) * zoom];
  for (const { label, points, offset, values } of (width > WIDE && callouts) || []) {
    const [from, side] = [points[frame], Math.sign(offset[0])];
    const to = pixels([overlays.hull[frame][0] + offset[0], from[1] + offset[1]]);
    line(pen, [pixels(from), to], paints.ink, 1, [3, 3]);
    pen.font = `17px ${font}`;
    const value = Number.isInteger(values[frame]) ? values[frame] : values[frame].toFixed(2);
    const [text, start, align] = [`${label}: ${value}`, to[0] + 6 * side, side > 0 ? "left" : "right"];
    Object.assign(pen, { strokeStyle: paints.sky, lineWidth: 12, textAlign: align }).setLineDash([]);
    pen.strokeText(text, start, to[1]); // a margin that keeps the lidar's rays off the letters
    write(pen, text, start, to[1], paints.ink, align);
  }
  let top = -3;
  const writeRow = (text, left, colour) => write(pen, fitted(pen, text, width - left - 70), left, (top += 20), colour);
  for (const row of caption ? caption.split("\n") : []) writeRow(row, 12, paints.ink);
  for (const { label, colour } of walkers.filter(({ label }) => label)) {
    writeRow(label, 32, paints.ink);
    pen.fillStyle = colour;
    pen.fillRect(12, top - 7, 14, 14);
  }
  writeRow(scene.notice, 12, paints.alert);
  write(pen, `${((frame + 1) * scene.dt).toFixed(2)} s`, width - 12, 17, paints.ink, "right");
}

function paintOverlays(pen, overlays, frame, shown, paints, pixel) {
  if (shown("lidar")) {
    for (const end of overlays.lidar[frame]) line(pen, [overlays.hull[frame], end], paints.alert, pixel);
  }
  for (const { points, colour } of shown("trails") ? overlays.trails : []) {
    line(pen, points.slice(Math.max(0, frame - TRAIL_FRAMES), frame + 1), colour, 2.5 * pixel);
  }
  for (const { points, down, colour } of shown("contacts") ? overlays.feet : []) {
    if (!down[frame]) continue;
    Object.assign(pen, { fillStyle: colour, strokeStyle: paints.ink, lineWidth: 2 * pixel });
    pen.beginPath();
    pen.arc(...points[frame], 8 * pixel, 0, 2 * Math.PI);
    pen.fill();
    pen.stroke();
  }
  for (const { points, radius, sweep, colour } of shown("torques") ? overlays.torques : []) {
    pen.beginPath();
    pen.arc(...points[frame], radius, 0, sweep[frame], sweep[frame] < 0);
    for (const [strokeStyle, pixels] of [[paints.ink, 7], [colour, 4]]) {
      Object.assign(pen, { strokeStyle, lineWidth: pixels * pixel }).stroke();
    }
  }
  if (overlays.push[frame]) line(pen, overlays.push[frame], paints.alert, 6 * pixel);
}

// The frame of a plot, its title and the shared cursor. `paint` draws what lies inside, and
// returns how far the title may reach.
function paintPanel(canvas, title, view, paint) {
  const { pen, width, height } = begin(canvas, view.font);
  const across = (frame) => GUTTER + ((frame - view.first) / view.span) * (width - GUTTER);
  pen.fillStyle = "#8881";
  pen.fillRect(GUTTER, TITLE, width - GUTTER, height - TITLE - 4);
  const free = paint(pen, across, width, height - 4);
  write(pen, fitted(pen, title, free - GUTTER), GUTTER, TITLE / 2, view.ink);
  line(pen, [[across(view.frame), TITLE], [across(view.frame), height]], view.ink, 2);
  canvas.dataset.cursor = view.frame;
}

function paintPlot(canvas, plot, view) {
  paintPanel(canvas, plot.title, view, (pen, across, width, bottom) => {
    const [low, high] = plot.extent;
    const down = (value) => bottom - 5 - ((value - low) / (high - low || 1)) * (bottom - TITLE - 10);
    for (const limit of plot.limits) {
      line(pen, [[GUTTER, down(limit)], [width, down(limit)]], "#8888", 1);
      write(pen, limit, GUTTER - 8, down(limit), view.ink, "right");
    }
    let right = width;
    const inView = (values) =>
      values.slice(view.first, view.first + view.span + 1).map((value, offset) => [across(view.first + offset), down(value)]);
    for (const { values, colour, dashed, label, band } of plot.lines.toReversed()) {
      if (band) {
        pen.fillStyle = `${colour}40`;
        trace(pen, [...inView(band[0]), ...inView(band[1]).reverse()]);
        pen.fill();
      }
      line(pen, inView(values), colour, dashed ? 1.2 : 2.2, dashed ? [4, 3] : []);
      if (dashed || view.frame >= values.length) continue;
      const name = label ? `${label}: ` : "";
      write(pen, name + values[view.frame].toFixed(2), right, TITLE / 2, colour, "right");
      right -= pen.measureText(name).width + 58;
    }
    return right;
  });
}

function paintFootfalls(canvas, rows, view) {
  paintPanel(canvas, "Footfalls", view, (pen, across, width, bottom) => {
    const height = (bottom - TITLE) / rows.length;
    rows.forEach(({ spans, colour, label }, row) => {
      const top = TITLE + row * height;
      write(pen, label, GUTTER - 8, top + height / 2, view.ink, "right");
      pen.fillStyle = colour;
      for (const [landed, lifted] of spans) {
        const [from, to] = [Math.max(GUTTER, across(landed - 0.5)), across(lifted - 0.5)];
        if (from < to && from < width) pen.fillRect(from, top + 1, to - from, height - 2);
      }
    });
    const seconds = [view.first, view.first + view.span].map((frame) => (frame * view.dt).toFixed(0));
    write(pen, `${seconds[0]} to ${seconds[1]} s`, width, TITLE / 2, view.ink, "right");
    return width - 80;
  });
}
