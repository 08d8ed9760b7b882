// The topics: their bands and names round the rim. An open one stands out.

import { BAND, camera } from "./camera.js";
import { data, reach } from "./data.js";
import { font, pen, stroke, trace, write } from "./pen.js";

export const topics = {
  open: null,
  // Each name as it was last drawn: its middle, its direction, and its half width and height.
  boxes: [],

  of: (word) => data.topics[data.topicOf[word]],

  // Those of documents and vectors are sectors of the overview, and not of the map.
  get haveSectors() {
    return data.topics.length > 0 && (!data.overview || camera.isOverview);
  },

  get typical() {
    return data.topics[this.open]?.typical ?? [];
  },

  // The bands lie on the disc's own rim, so they travel with it. The names need it to be round.
  draw(scene) {
    this.boxes = [];
    if (camera.isSpread || !this.haveSectors) return;
    const isRound = camera.centre.r === 0;
    data.topics.forEach((topic, number) => {
      const gap = Math.min(0.004, topic.width / 4);
      trace(scene.ring(reach, topic.start, gap, topic.width - gap));
      stroke(topic.colour, isRound ? BAND : 2, (this.open ?? number) === number ? 1 : 0.35);
      if (!isRound) return;
      const [middle, room] = [topic.start + topic.width / 2, topic.width * (camera.radius + BAND)];
      if (!data.overview) this.drawName(scene, topic, number, topic.angle, data.nameSlot);
      else if (room > 4 * camera.type.size) this.drawName(scene, topic, number, middle, 0.92 * topic.width);
      else if (room > camera.type.size - 2) this.drawSpoke(scene, topic, number, middle);
    });
  },

  drawName(scene, { lines, colour }, number, angle, slot) {
    const [rim, [left, top]] = [scene.pixel(reach, angle), camera.middle];
    const room = slot * (Math.hypot(rim.x - left, rim.y - top) + BAND + 6);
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

  // A narrow sector has room for one word, which points away from the centre.
  drawSpoke(scene, { lines, colour }, number, angle) {
    const [rim, { size, lines: count }] = [scene.pixel(reach, angle), camera.type];
    const length = count * (size + 2) + 4;
    const out = BAND + length / 2;
    const [x, y] = [rim.x + out * Math.cos(angle), rim.y - out * Math.sin(angle)];
    const [isLeft, ink] = [Math.cos(angle) < 0, `color-mix(in srgb, ${colour} 62%, ${scene.colour("ink")})`];
    const turn = -angle + (isLeft ? Math.PI : 0);
    pen.save();
    pen.translate(x, y);
    pen.rotate(turn);
    const look = { widest: length, textAlign: isLeft ? "right" : "left" };
    write(lines[0], ((isLeft ? 1 : -1) * length) / 2, 0, font(size - 2, true), ink, look);
    pen.restore();
    this.boxes.push({ number, x, y, turn, across: length / 2, up: size / 2 });
  },

  // The topic whose name is at this pixel.
  at(x, y) {
    return this.boxes.find((box) => {
      const [dx, dy, cos, sin] = [x - box.x, y - box.y, Math.cos(box.turn), Math.sin(box.turn)];
      return Math.abs(dx * cos + dy * sin) <= box.across && Math.abs(dy * cos - dx * sin) <= box.up;
    })?.number;
  },
};
