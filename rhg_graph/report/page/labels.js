// Room for labels on the canvas. Space is handed out in small cells, so no two labels meet.

const CELL = 4;
const LONGEST_LABEL = 30;

class LabelBoard {
  constructor(width, height) {
    this.columns = Math.floor(width / CELL);
    this.rows = Math.floor(height / CELL);
    this.taken = new Uint8Array(this.columns * this.rows);
    this.labels = [];
  }

  // Whether a label lies on this pixel, or it is off the canvas.
  covers(x, y) {
    const [column, row] = [Math.floor(x / CELL), Math.floor(y / CELL)];
    const inside = column >= 0 && column < this.columns && row >= 0 && row < this.rows;
    return !inside || this.taken[row * this.columns + column] === 1;
  }

  // Puts `label` (which has a width and height) beside (x, y), at the first of `gaps` with room.
  place(label, x, y, gaps, margin) {
    const { width, height } = label;
    for (const gap of gaps) {
      for (const [dx, dy] of gap === gaps[0] ? LabelBoard.SIDES : LabelBoard.COMPASS) {
        const left = x + dx * (gap + width / 2) - width / 2;
        const top = y + dy * (gap + height / 2) - height / 2;
        if (this.claim(left - margin, top - margin, width + 2 * margin, height + 2 * margin)) {
          this.labels.push({ ...label, left, top, distant: gap !== gaps[0] });
          return true;
        }
      }
    }
    return false;
  }

  at(x, y) {
    return this.labels.find(
      ({ left, top, width, height }) => x >= left && x <= left + width && y >= top && y <= top + height,
    );
  }

  claim(x, y, width, height) {
    const [left, right] = [Math.floor(x / CELL), Math.ceil((x + width) / CELL)];
    const [top, bottom] = [Math.floor(y / CELL), Math.ceil((y + height) / CELL)];
    if (left < 0 || top < 0 || right > this.columns || bottom > this.rows) return false;
    for (let row = top; row < bottom; row++) {
      for (let column = left; column < right; column++) {
        if (this.taken[row * this.columns + column]) return false;
      }
    }
    for (let row = top; row < bottom; row++) {
      this.taken.fill(1, row * this.columns + left, row * this.columns + right);
    }
    return true;
  }

  static SIDES = [[1, 0], [-1, 0], [0, -1], [0, 1]];
  static COMPASS = [...this.SIDES, [0.8, -0.8], [-0.8, -0.8], [0.8, 0.8], [-0.8, 0.8]];
}

function shortened(text) {
  const letters = [...text];
  return letters.length > LONGEST_LABEL ? `${letters.slice(0, LONGEST_LABEL - 1).join("")}…` : text;
}
