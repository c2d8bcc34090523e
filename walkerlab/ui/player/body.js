// The robot to scale, beside the standard one. It follows a slider while that is still held.

const VIEW_METRES = 5.4;
const STANCE = 0.3; // radians between each leg and the vertical
const latest = new WeakMap();

function paintRobot(pen, x, body, shape, fills) {
  const { thigh_length: thigh, shin_length: shin, leg_width: width } = body;
  const hip = (thigh + shin) * Math.cos(STANCE);
  for (const [leg, angle] of [[1, -STANCE], [0, STANCE]]) {
    pen.save();
    pen.translate(x, hip);
    pen.rotate(angle);
    pen.fillStyle = fills.legs[leg];
    for (const [top, length, half] of [[-thigh, shin, (shape.shinWidth * width) / 2], [0, thigh, width / 2]]) {
      paintShape(pen, [[-half, top], [half, top], [half, top - length], [-half, top - length]]);
    }
    pen.restore();
  }
  const centre = hip - shape.hipHeight;
  pen.fillStyle = fills.hull;
  paintShape(pen, shape.hull.map(([across, up]) => [x + across, centre + up]));
  return centre;
}

function paintBodies(canvas, { standard, shape, paints, colours }, body, font) {
  const { pen, width, height } = begin(canvas, font);
  const zoom = Math.min((height - 26) / (VIEW_METRES - 0.4), width / 6);
  const pixels = (x, y) => [width / 2 + x * zoom, height - 26 - y * zoom];
  pen.fillStyle = paints.sky;
  pen.fillRect(0, 0, width, height);
  pen.fillStyle = paints.ground;
  pen.fillRect(0, height - 26, width, 26);
  for (let metres = 1; metres < VIEW_METRES - 1; metres++) {
    const down = pixels(0, metres)[1];
    line(pen, [[38, down], [width, down]], "#8884", 1);
    write(pen, `${metres} m`, 6, down, paints.ink);
  }
  const ghost = { hull: "#c3c9d2", legs: ["#c3c9d2", "#dde1e7"] };
  for (const [x, robot, fills, name] of [[-1.3, standard, ghost, "Standard"], [1.5, body, colours, "Yours"]]) {
    pen.save();
    pen.transform(zoom, 0, 0, -zoom, ...pixels(0, 0));
    Object.assign(pen, { strokeStyle: paints.ink, lineWidth: 1 / zoom });
    const centre = paintRobot(pen, x, robot, shape, fills);
    pen.restore();
    const weight = `${robot.hull_mass.toFixed(1)} kg, ${(robot.hull_mass * robot.gravity).toFixed(0)} N`;
    write(pen, weight, ...pixels(x - 0.1, centre), fills === ghost ? paints.ink : "white", "center");
    write(pen, `${name}, ${robot.max_torque.toFixed(0)} N·m`, pixels(x, 0)[0], height - 12, paints.ink, "center");
  }
}

export default function ({ parentElement, data }) {
  const canvas = parentElement.querySelector("canvas");
  const isNew = !latest.has(canvas);
  latest.set(canvas, data);
  if (!isNew) return;
  let painted = "";
  // Streamlit reports a slider only once it is let go, so its place is read from the page.
  const follow = () => {
    const { body, labels } = latest.get(canvas);
    const now = { ...body };
    for (const [name, label] of Object.entries(labels)) {
      const slider = document.querySelector(`input[type=range][aria-label="${label}"]`);
      if (slider) now[name] = +slider.value;
    }
    const state = JSON.stringify([now, canvas.clientWidth]);
    if (state !== painted) paintBodies(canvas, latest.get(canvas), now, getComputedStyle(canvas).fontFamily);
    canvas.dataset.painted = painted = state;
    if (canvas.isConnected) setTimeout(follow, 40);
  };
  follow();
}
