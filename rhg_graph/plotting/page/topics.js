// The topics: their bands and names round the rim. An open one stands out.

import { BAND, camera } from "./camera.js";
import { data, reach } from "./data.js";
import { pen, trace } from "./dom.js";
import { TAU } from "./geometry.js";

export const topics = {
  open: null,
  // Each name as it was last drawn: its middle, its direction, and its half width and height.
  boxes: [],

  of(word) {
    const turn = ({ start }) => (((data.theta[word] - start) % TAU) + TAU) % TAU;
    return data.topics.find((topic) => turn(topic) < topic.width);
  },

  get typical() {
    return data.topics[this.open]?.typical ?? [];
  },

  // The bands lie on the disc's own rim, so they travel with it. The names need it to be round.
  draw(scene) {
    this.boxes = [];
    if (camera.isSpread) return;
    const isRound = camera.centre.r === 0;
    const at = (theta) => {
      const { distance, cos, sin } = scene.seen(reach, theta);
      return scene.lens(distance, cos, sin);
    };
    // Seen from near the rim, a sliver of it fills most of the view, so steps are halved as needed.
    const arc = (from, to, halvings = 24) => {
      const [a, b, middle] = [at(from), at(to), (from + to) / 2];
      const isShort = to - from < 0.05 && Math.hypot(a.x - b.x, a.y - b.y) < camera.unit / 20;
      if (isShort || !halvings) return [b];
      return [...arc(from, middle, halvings - 1), ...arc(middle, to, halvings - 1)];
    };
    data.topics.forEach((topic, number) => {
      const [from, to] = [topic.start + 0.004, topic.start + topic.width - 0.004];
      pen.globalAlpha = this.open === null || this.open === number ? 1 : 0.35;
      Object.assign(pen, { strokeStyle: topic.colour, lineWidth: isRound ? BAND : 2 });
      trace([at(from), ...arc(from, to)]);
      pen.stroke();
      if (isRound) this.drawName(scene, topic, number, at(topic.angle));
    });
    pen.globalAlpha = 1;
  },

  drawName(scene, { lines, angle, colour }, number, rim) {
    const middle = scene.lens(0, 1, 0);
    const room = data.nameSlot * (Math.hypot(rim.x - middle.x, rim.y - middle.y) + BAND + 6);
    const { size } = camera.type;
    const shown = lines.slice(0, camera.type.lines);
    const height = shown.length * (size + 2);
    const out = BAND + 2 + height / 2;
    const [x, y] = [rim.x + out * Math.cos(angle), rim.y - out * Math.sin(angle)];
    const turn = Math.PI / 2 - angle + (Math.sin(angle) < 0 ? Math.PI : 0);
    pen.save();
    pen.translate(x, y);
    pen.rotate(turn);
    Object.assign(pen, { textAlign: "center", textBaseline: "middle" });
    pen.font = `600 ${size}px system-ui, sans-serif`;
    pen.fillStyle = `color-mix(in srgb, ${colour} 62%, ${scene.colour("ink")})`;
    shown.forEach((line, row) => {
      // A name may be squeezed a little before it is cut.
      const letters = [...line];
      const fits = () => pen.measureText(letters.join("")).width <= 1.25 * room;
      while (letters.length > 2 && !fits()) letters.splice(-2, 2, "…");
      pen.fillText(letters.join(""), 0, (row + 0.5) * (size + 2) - height / 2, room);
    });
    pen.restore();
    this.boxes.push({ number, x, y, turn, across: room / 2, up: height / 2 + BAND });
  },

  // The topic whose name is at this pixel.
  at(x, y) {
    return this.boxes.find((box) => {
      const [dx, dy, cos, sin] = [x - box.x, y - box.y, Math.cos(box.turn), Math.sin(box.turn)];
      return Math.abs(dx * cos + dy * sin) <= box.across && Math.abs(dy * cos - dx * sin) <= box.up;
    })?.number;
  },
};
