// The topics: their bands and names round the rim. An open one stands out.

import { BAND, camera } from "./camera.js";
import { data, reach } from "./data.js";
import { TAU } from "./geometry.js";
import { font, pen, stroke, trace, write } from "./pen.js";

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
    data.topics.forEach((topic, number) => {
      trace(scene.ring(reach, topic.start, 0.004, topic.width - 0.004));
      stroke(topic.colour, isRound ? BAND : 2, (this.open ?? number) === number ? 1 : 0.35);
      if (isRound) this.drawName(scene, topic, number);
    });
  },

  drawName(scene, { lines, angle, colour }, number) {
    const [rim, [left, top]] = [scene.pixel(reach, angle), camera.middle];
    const room = data.nameSlot * (Math.hypot(rim.x - left, rim.y - top) + BAND + 6);
    const { size } = camera.type;
    const shown = lines.slice(0, camera.type.lines);
    const height = shown.length * (size + 2);
    const out = BAND + 2 + height / 2;
    const [x, y] = [rim.x + out * Math.cos(angle), rim.y - out * Math.sin(angle)];
    const turn = Math.PI / 2 - angle + (Math.sin(angle) < 0 ? Math.PI : 0);
    pen.save();
    pen.translate(x, y);
    pen.rotate(turn);
    pen.font = font(size, true);
    const ink = `color-mix(in srgb, ${colour} 62%, ${scene.colour("ink")})`;
    shown.forEach((line, row) => {
      // A name may be squeezed a little before it is cut.
      const letters = [...line];
      const fits = () => pen.measureText(letters.join("")).width <= 1.25 * room;
      while (letters.length > 2 && !fits()) letters.splice(-2, 2, "…");
      const y = (row + 0.5) * (size + 2) - height / 2;
      write(letters.join(""), 0, y, pen.font, ink, { widest: room });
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
